"""A script under construction. A view's `script.py` fills one in, step by step.

Users' text enters only through `literal`, so it is never code or a comment. Results never enter.
"""

import re
import textwrap
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from estimgui.formulas.expression import parse
from estimgui.formulas.source import Language, identifiers, number_source, source, text_source
from estimgui.formulas.tree import Node
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.model.evaluate import has_gap
from estimgui.text.messages import InputError

_WIDTH = 56
"""Of comments and data, so that they fit the pane."""
_MOST_INLINE = 300
_MOST_WITHOUT_FILES = 100_000
_IMPORTS = {
    r"\bsys\.": "import sys",
    r"\bPath\(": "from pathlib import Path",
    r"\bnp\.": "import numpy as np",
    r"\boptimize\.": "from scipy import optimize",
    r"\bspecial\.": "from scipy import special",
    r"\bstats\.": "from scipy import stats",
}


class Script:
    """Large data go in files whose names begin with `stem`. With no `stem`, all are inline."""

    def __init__(
        self, language: Language, quantities: Mapping[str, object], stem: str | None
    ) -> None:
        self.language, self.is_r = language, language == "r"
        self.files: dict[str, dict[str, NDArray[Any]]] = {}
        """The columns of each data file, by the file's name."""
        self._quantities, self._stem = quantities, stem
        self._blocks: list[str] = []

    def pick(self, python: str, r: str) -> str:
        return r if self.is_r else python

    def step(self, comment: str, python: str, r: str | None = None) -> None:
        """Without `r`, the code is assignments that read alike in both languages."""
        if r is None:
            r = re.sub(r"(?m)^( *\w+) = ", r"\1 <- ", python)
        code = textwrap.dedent(self.pick(python, r)).strip("\n ")
        lines = [f"# {line}" for line in textwrap.wrap(comment, _WIDTH - 2)]
        self._blocks.append("\n".join([*lines, code] if code else lines))

    def literal(self, value: object) -> str:
        if isinstance(value, str):
            return text_source(value)
        if isinstance(value, int | float | np.number):
            return number_source(float(value), self.language)
        items = np.asarray(value, object).tolist()
        is_text = any(isinstance(each, str) for each in items)
        return self.vector([self.literal(each) for each in items], "" if is_text else ", float")

    def vector(self, items: Sequence[str], kind: str = "") -> str:
        lines = [""]
        for item in items:
            if len(lines[-1]) + len(item) > _WIDTH - 5 and lines[-1]:
                lines.append("")
            lines[-1] += f"{item}, "
        listed = "\n    ".join(line.rstrip() for line in lines).removesuffix(",")
        listed = f"\n    {listed}\n" if len(lines) > 1 else listed
        return self.pick(f"np.array([{listed}]{kind})", f"c({listed})")

    def assign(self, comment: str, **code: str) -> None:
        sign = self.pick("=", "<-")
        lines = "\n".join(f"{name} {sign} {each}" for name, each in code.items())
        self.step(comment, lines, lines)

    def settings(self, comment: str = "The settings.", /, **values: object) -> None:
        self.assign(comment, **{name: self.literal(value) for name, value in values.items()})

    def data(
        self, columns: Mapping[str, NDArray[Any]], comment: str = "The data.", file: str = "data"
    ) -> None:
        """Columns of one length, of numbers or of text."""
        size = sum(map(len, columns.values()))
        if self._stem is None and size > _MOST_WITHOUT_FILES:
            raise InputError("The data are too large to copy with the script; save it instead.")
        if self._stem is None or size <= _MOST_INLINE:
            self.settings(comment, **columns)
            return
        name, code, numbers = f"{self._stem}_{file}.csv", {}, {}
        if not self.files:
            code["folder"] = self.pick(
                'Path(globals().get("__file__", ".")).parent',
                'dirname(gsub("~+~", " ", fixed = TRUE, sub("--file=", "",\n'
                '    c(grep("^--file=", commandArgs(), value = TRUE), ".")[1])))',
            )
        code["rows"] = self.pick(
            f'np.loadtxt(folder / {text_source(name)},\n    delimiter=",", skiprows=1, ndmin=2)',
            f'read.csv(file.path(folder, {text_source(name)}),\n    colClasses = "numeric")',
        )
        for place, (variable, values) in enumerate(columns.items()):
            code[variable] = self.pick(f"rows[:, {place}]", f"rows[[{place + 1}]]")
            numbers[variable] = values
            if values.dtype.kind in "OU":
                levels, codes = np.unique(values, return_inverse=True)
                numbers[variable] = codes + 1
                index = code[variable] + self.pick(".astype(int) - 1", "")
                code[variable] = f"{self.literal(levels)}[{index}]"
        self.files[name] = numbers
        where = "Keep their file beside this script, and work in that folder."
        self.assign(f"{comment} {where}", **code)

    def function(
        self,
        comment: str,
        name: str,
        arguments: Sequence[str],
        body: Node | str | Sequence[Node | str],
        vectors: Collection[str] = (),
    ) -> None:
        """A function from a formula, or from several that together give a vector."""
        variables = identifiers(arguments)
        numbers = tuple(each for each in arguments if each not in vectors)

        def translated(part: Node | str) -> str:
            if isinstance(part, str):
                part = parse(part, Vocabulary(numbers, samples=tuple(vectors))).tree
            return source(part, self.language, variables, vectors)

        if isinstance(body, str | Node):
            code = translated(body)
        else:
            code = self.vector(list(map(translated, body))).replace("\n", "\n    ")
        listed = ", ".join(variables.values())
        self.step(
            comment,
            f"def {name}({listed}):\n    return {code}",
            f"{name} <- function({listed}) {{\n    {code}\n}}",
        )

    def random_numbers(self, seed: int) -> None:
        self.step(
            "These random numbers are not the ones that estimgui draws, so the results agree with "
            "it only within the Monte Carlo error.",
            f"rng = np.random.default_rng({seed})",
            f"set.seed({seed % 2**31})",
        )

    def defines(self, quantity: str) -> bool:
        return not has_gap(self._quantities.get(quantity))

    def require(self, quantity: str) -> None:
        if not self.defines(quantity):
            raise InputError(
                "The result is undefined here, so there is no script; change the data or the "
                "settings."
            )

    def report(self, variables: str, prefix: str = "") -> None:
        """Print those of the variables that the view defines, under their own names."""
        names = [name for name in variables.split() if self.defines(prefix + name)]
        self.step(
            "Print the results.",
            """
            def report(name, values):
                print(name, "=", *(f"{value:.10g}" for value in np.ravel(values)))
            """,
            """
            report <- function(name, values) {
                writeLines(paste(c(name, "=", sprintf("%.10g", t(values))), collapse = " "))
            }
            """,
        )
        self.step("", "\n".join(f'report("{prefix}{name}", {name})' for name in names))

    def plot(self, python: str, r: str) -> None:
        body = textwrap.indent(textwrap.dedent(self.pick(python, r)).strip("\n "), "    ")
        self.step(
            "Draw the plot if somebody is watching." + self.pick(" It needs matplotlib.", ""),
            'if hasattr(sys, "ps1") or sys.stdout.isatty():\n'
            "    import matplotlib.pyplot as plt\n\n"
            '    plt.rcParams["text.parse_math"] = False\n'
            f"{body}\n    plt.show()",
            f"if (interactive()) {{\n{body}\n}}",
        )

    def text(self, title: str) -> str:
        body = "\n\n".join(self._blocks)
        needed = [line for use, line in _IMPORTS.items() if not self.is_r and re.search(use, body)]
        heading = textwrap.fill(title, _WIDTH, initial_indent="# ", subsequent_indent="# ")
        return "\n".join([heading, *needed, "", body, ""])
