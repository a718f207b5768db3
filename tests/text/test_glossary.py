import re
from collections import Counter

import pytest

from estimgui.panels import REGISTRY, TITLES
from estimgui.scene.guide import guide_of
from estimgui.scene.output import Request, compute_output
from estimgui.text import glossary
from estimgui.text.glossary.mentions import (
    SYMBOL,
    mention_of_symbol,
    mentions_in_legend,
    symbols_in_formula,
)

FORMULA = re.compile(r"\$\$?([^$]+)\$\$?")
NOT_PROSE = re.compile(r"\]\([^)]*\)|<!--.*?-->|`[^`]*`", re.DOTALL)


def test_each_term_is_one_sentence_is_defined_once_and_has_a_view():
    every = [term for topic in glossary.topics().values() for term in topic.terms]
    assert [name for name, count in Counter(t.name for t in every).items() if count > 1] == []
    for term in every:
        assert term.text.endswith("."), term.name
        assert ". " not in term.text, term.name
        assert REGISTRY.panel(term.place[0]).view(term.place[1])


def test_the_tables_name_terms_and_belong_to_tabs():
    for name, topic in glossary.topics().items():
        assert name in (glossary.GENERAL, *TITLES)
        named = {*topic.symbols.values(), *topic.headlines.values(), *topic.legends.values()}
        assert named - glossary.terms().keys() == set(), name


@pytest.mark.parametrize("panel", TITLES)
def test_every_bold_term_and_symbol_of_a_guide_has_an_entry(panel):
    missing = []
    for view in REGISTRY.panel(panel).views:
        guide = NOT_PROSE.sub(" ", guide_of(view))
        prose = FORMULA.sub(" ", guide)
        bold = re.findall(r"\*\*(.+?)\*\*", prose, re.DOTALL)
        symbols = [s for latex in FORMULA.findall(guide) for s in symbols_in_formula(latex)]
        missing += [(view.id, each) for each in bold if not glossary.term_called(each, panel)]
        missing += [
            (view.id, each)
            for each in dict.fromkeys([*symbols, *SYMBOL.findall(prose)])
            if not mention_of_symbol(each, (panel, view.id))
        ]
    assert not missing, f"Add {missing} to estimgui/text/glossary/{panel}.toml."


@pytest.mark.parametrize("panel", TITLES)
def test_every_headline_has_an_entry(panel):
    missing = {
        (view.id, headline.id)
        for view in REGISTRY.panel(panel).views
        for settings in view.preset_settings.values()
        if (scene := compute_output(Request(view, settings, None)).scene)
        for headline in scene.headlines
        if not glossary.term_of_headline(headline.id, (panel, view.id))
    }
    assert not missing, f"Add {missing} to [headlines] in estimgui/text/glossary/{panel}.toml."


@pytest.mark.parametrize(
    ("symbol", "place", "meaning"),
    [
        ("λ", ("shrinkage", "paths"), "penalty"),
        ("λ", ("likelihood", "curve"), "rate"),
        ("λ", ("scoreboard", "line"), None),
        ("β", ("descent", "race"), "momentum"),
        ("β̂", ("ols", "hand"), "coefficient"),
        ("ŷ", ("ols", "hand"), "prediction"),
    ],
)
def test_a_symbol_is_explained_for_the_view_in_sight(symbol, place, meaning):
    found = mention_of_symbol(symbol, place)
    assert (found and found.term.name) == meaning


def test_symbols_are_told_from_words():
    assert SYMBOL.findall("A p-value, e.g. Cramér's, for x̄ and a σ of n₀.") == ["x̄", "σ", "n₀"]
    latex = r"\mathrm{SE}(\hat\theta) = \frac{\bar{x}}{\sqrt{n_0}} \hat{y}"
    assert symbols_in_formula(latex) == ["θ̂", "x̄", "n₀", "ŷ"]


def test_a_word_in_a_legend_has_its_tabs_meaning():
    def names(label, *place):
        return [each.term.name for each in mentions_in_legend(label, place)]

    assert names("Ridge", "likelihood", "contours") == ["ridge of the likelihood"]
    assert names("Ridge", "shrinkage", "paths") == ["ridge regression"]
    assert names("90% credible", "bayes", "posterior") == ["credible interval"]
