"""Which of two words counts as 0, and which as 1."""

_ONE = frozenset({
    "yes", "y", "true", "t", "success", "s", "heads", "head", "h", "pass", "passed", "win", "won",
    "positive", "pos", "+", "present", "hit", "correct", "right", "on", "high", "survived",
    "treated", "treatment", "case", "ja", "oui", "si", "sí", "sim", "wahr", "vrai",
})  # fmt: skip
_ZERO = frozenset({
    "no", "n", "false", "f", "failure", "fail", "failed", "tails", "tail", "loss", "lose", "lost",
    "negative", "neg", "-", "absent", "miss", "incorrect", "wrong", "off", "low", "none",
    "untreated", "control", "placebo", "nein", "nee", "non", "não", "falsch", "faux",
})  # fmt: skip
_NEGATIONS = ("un", "dis", "in", "im", "il", "ir", "non", "not", "no", "nicht", "never", "des")


def zero_then_one(first: str, second: str) -> tuple[str, ...]:
    """A word with a negating prefix is 0 beside the same word without it."""
    for denial, word in (first, second), (second, first):
        prefix = denial.casefold().removesuffix(word.casefold())
        if len(prefix) < len(denial) and prefix.rstrip(" -_") in _NEGATIONS:
            return denial, word
    return by_word_lists(first, second)


def by_word_lists(first: str, second: str) -> tuple[str, ...]:
    """Known words, and otherwise the alphabet. Files saved by 1.0 rely on this order."""
    if {first.casefold(), second.casefold()} == {"h", "t"}:  # here T is tails, not true
        return tuple(sorted((first, second), key=str.casefold, reverse=True))

    def rank(level: str) -> tuple[int, str]:
        word = level.casefold()
        denies = word in _ZERO or word.startswith(("not ", "no ", "non-", "did not "))
        return (word in _ONE) - denies, word

    return tuple(sorted((first, second), key=rank))
