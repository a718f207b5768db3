"""Where a text has LaTeX between dollar signs."""

# As in Pandoc, "$5 and $6" is no formula: the closing $ follows no space and precedes no digit.
# Nor is R's d$y ~ d$x, where both signs stand inside a name.
DOLLAR_MATH = (
    r"\$\$(?P<display>[^$]+)\$\$"
    r"|(?!(?<=[A-Za-z\d])\$[A-Za-z][^$\n]*(?<=[A-Za-z\d])\$[A-Za-z])"
    r"\$(?=\S)(?P<inline>[^$\n`]+?)(?<![\s\\])\$(?!\d)"
)
