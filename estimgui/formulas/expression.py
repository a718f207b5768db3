"""The interface of the formula language.

    density = parse("λ^x exp(-λ) / x!", Vocabulary(("x", "lambda")))
    density({"x": counts, "lambda": 2.5})          # an array, broadcast as numpy does
    score = density.log().derivative("lambda")
    score.latex()
    both = together(density.log(), score)          # shares their common parts
    log_density, slope = both({"x": counts, "lambda": 2.5})

    spread = parse("sd(x) / mean(x)", Vocabulary(samples=("x",), gives="statistic"))
    spread({"x": resamples})                       # shape (10000, n) gives shape (10000,)

Values are keyed by the vocabulary's spelling; a free Greek letter is spelled out. A result has the
shape of all the values given, even of those that the formula does not use. It may be one of those
arrays or a read-only view, so copy it before changing it.

Where the vocabulary has columns, their rows lie along the last axis, and the other values broadcast
against the axes before it. The result keeps that axis only if it has a value for each row.

Computing never warns: what is undefined is NaN. A condition gives 1, 0, or NaN where a gap leaves
it open, so select rows with `== 1`. A gap is NaN in numbers and "" in an array of text.

Every refusal is a `FormulaError`. lark loads at the first parse, and sympy at the first derivative.
To translate a formula, walk its `tree`, as `latex.py` does.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from estimgui.formulas.checks import checked
from estimgui.formulas.errors import FormulaError
from estimgui.formulas.evaluation import Evaluator, Values
from estimgui.formulas.latex import latex
from estimgui.formulas.logarithm import safe_log, safe_ratios, written_log
from estimgui.formulas.operations import Array
from estimgui.formulas.parser import read_tree
from estimgui.formulas.summaries import first_unsummarised
from estimgui.formulas.tree import Name, Node, call, names_in, size
from estimgui.formulas.vocabulary import Vocabulary

_MOST_NODES = 2000


@dataclass(frozen=True)
class Expression:
    tree: Node
    vocabulary: Vocabulary
    computed: Node = field(compare=False, repr=False)
    """The same function as `tree`, arranged so that it does not overflow."""
    rows: str | None
    """A column for each of whose rows it has a value; None if it has no value for each row."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The variables and columns that it uses, in alphabetical order."""
        return tuple(sorted(names_in(self.tree), key=lambda name: (name.lower(), name)))

    @cached_property
    def _evaluator(self) -> Evaluator:
        return together(self)

    def __call__(self, values: Values) -> Array:
        return self._evaluator(values)[0]

    def log(self) -> "Expression":
        """Finite even where the formula overflows; −∞ where it is 0; NaN where it is negative."""
        return replace(self, tree=written_log(self.tree), computed=safe_log(self.tree))

    def derivative(self, name: str) -> "Expression":
        """It takes milliseconds and is cached. A step, such as `floor` or `x > 0`, has slope 0."""
        return _derivative(self, name)

    def latex(self) -> str:
        return latex(self.tree)


@lru_cache(maxsize=256)
def parse(text: str, vocabulary: Vocabulary) -> Expression:
    """Cached, so it can be called on every frame."""
    tree = checked(_tree(text, vocabulary), text, vocabulary)
    return Expression(tree, vocabulary, tree, first_unsummarised(tree, vocabulary.columns))


@lru_cache(maxsize=256)
def check_syntax(text: str) -> None:
    """Refuses only what no vocabulary could accept."""
    _tree(text, None)


def latex_of(text: str, vocabulary: Vocabulary) -> str:
    return parse(text, vocabulary).latex()


def together(first: Expression, *others: Expression) -> Evaluator:
    """A function from values to a list of results, for expressions with one vocabulary."""
    return Evaluator([each.computed for each in (first, *others)], first.vocabulary)


def _tree(text: str, vocabulary: Vocabulary | None) -> Node:
    tree = read_tree(text, vocabulary)
    # `a < b < c` holds b twice, so nesting such chains doubles the tree at each level.
    if size(tree, _MOST_NODES) > _MOST_NODES:
        raise FormulaError("The formula has too many parts; use a simpler one.", (0, len(text)))
    return tree


@lru_cache(maxsize=256)
def _derivative(expression: Expression, name: str) -> Expression:
    from estimgui.formulas.derivatives import differentiate

    tree = differentiate(expression.tree, name, expression.vocabulary)
    computed = safe_ratios(tree)
    if expression.rows:  # The column may have dropped out, as it does from x − mu.
        computed = call("for_each_row", computed, Name(expression.rows))
    return replace(expression, tree=tree, computed=computed)
