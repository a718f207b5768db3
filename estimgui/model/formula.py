"""The setting that holds a typed formula.

    density = Formula(
        "r exp(-r x)", "Density", "The density of one observation.",
        lambda settings: Vocabulary(("x", *parameter_names(settings))),
        examples={"Exponential": "r exp(-r x)"},
    )

Its value is the text. `compute` gets the expression from `MySettings.density.read(settings)`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from estimgui.formulas.errors import FormulaError
from estimgui.formulas.expression import Expression, check_syntax, latex_of, parse
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.model.settings import Dependent, Setting, Settings, resolve
from estimgui.tables.table import Table


@dataclass(eq=False)
class Formula(Setting[str]):
    """Setting it checks the syntax, and `read` checks the names.

    If the names had to be right at all times, nobody could rename a parameter or open another
    table: neither the formula nor its names could change first.
    """

    vocabulary: Dependent[Vocabulary]
    examples: Dependent[Mapping[str, str]] = field(default_factory=dict)
    """From a label to a formula."""
    optional: bool = False
    """It may be empty, and then there is nothing to `read`."""
    columns: bool = False
    """The table's columns are names too."""
    syntax: Callable[[str], object] = check_syntax
    latex: Callable[[str, Vocabulary], str] = latex_of
    """These two read the text. Replace both for one that is not a single formula."""

    def check(self, value: object, settings: Settings, fit: bool) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise self.refusal(value, settings)
        text = str(value).strip()
        # Trusting the default keeps the parser off the path to the first frame.
        if text != resolve(self.default, settings) and (text or not self.optional):
            try:
                self.syntax(text)
            except FormulaError as error:
                raise self._named(error, settings) from None
        return text

    def describe(self, settings: Settings) -> str:
        return "a formula"

    def vocabulary_for(self, settings: Settings, table: Table | None = None) -> Vocabulary:
        vocabulary = resolve(self.vocabulary, settings)
        if not (self.columns and table):
            return vocabulary
        added = [each for each in table.columns if each.name not in vocabulary.names]
        return replace(
            vocabulary,
            samples=(*vocabulary.samples, *(each.name for each in added if each.is_numeric)),
            texts=(*vocabulary.texts, *(each.name for each in added if not each.is_numeric)),
        )

    def read(self, settings: Settings, table: Table | None = None) -> Expression:
        """Cheap after the first time."""
        try:
            return parse(getattr(settings, self.key), self.vocabulary_for(settings, table))
        except FormulaError as error:
            raise self._named(error, settings) from None

    def _named(self, error: FormulaError, settings: Settings) -> FormulaError:
        message = f"{resolve(self.label, settings)} ({self.key}): {error}"
        return FormulaError(message, error.place, *error.suggestions)
