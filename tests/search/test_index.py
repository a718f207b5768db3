import json

import pytest

from estimgui.cli.main import main
from estimgui.panels import REGISTRY
from estimgui.search.catalogue import catalogue
from estimgui.search.index import Index

# What a student types, and where the first result may lead.
QUERIES = {
    "MLE": "likelihood/curve",
    "maximum likelyhood": "likelihood/curve",
    "what is a likelihood?": "likelihood/curve",
    "loglikelihood": "likelihood/logs",
    "method of moments": "likelihood",
    "CI": "bootstrap/coverage intervals",
    "confidance intervals": "bootstrap/coverage intervals",
    "margin of error": "bootstrap/more intervals",
    "SE": "estimators/sampling",
    "standrd eror": "estimators/sampling",
    "CLT": "intervals/clt",
    "central limit theorm": "intervals/clt",
    "unbiased": "estimators/sampling",
    "why divide by n-1": "estimators/compare",
    "law of large numbers": "estimators/growth",
    "MSE": "estimators/compare",
    "rmse": "scoreboard/numbers",
    "r squared": "scoreboard/numbers",
    "R2": "scoreboard/numbers",
    "brier": "scoreboard/forecasts",
    "OLS": "ols/hand",
    "line of best fit": "ols/hand",
    "residuals": "ols/hand",
    "multicolinearity": "ols/collinearity",
    "anscombe": "ols/columns",
    "cramer rao": "likelihood/spread",
    "Cramér-Rao lower bound": "likelihood/spread",
    "fischer information": "likelihood/curvature",
    "gradient decent": "descent/steps",
    "SGD": "descent/race",
    "optimiser": "descent/race",
    "step size": "descent/hunt",
    "regularisation": "shrinkage/contours",
    "regularization": "shrinkage/contours",
    "L1": "shrinkage/contours",
    "laso": "shrinkage/contours",
    "bayes theorem": "bayes/posterior",
    "baysian": "bayes",
    "piror": "bayes/posterior",
    "HPD": "bayes/intervals",
    "boostrap": "bootstrap/resample",
    "bootst": "bootstrap",
    "over-fitting": "biasvariance/fits",
    "bias variance tradeoff": "biasvariance/fits",
    "k-fold": "biasvariance/folds",
    "crossvalidation": "biasvariance/folds",
    "nearest neighbors": "biasvariance/fits",
    "logistic regression": "losses/boundary",
    "cost function": "losses/noise",
}


@pytest.fixture(scope="module")
def index():
    return Index(catalogue(REGISTRY))


@pytest.mark.parametrize("query", QUERIES)
def test_the_first_result_is_what_a_student_means(index, query):
    best = index.search(query)[0]
    assert {best.panel, f"{best.panel}/{best.view}"} & set(QUERIES[query].split()), best.title


def test_every_view_and_lesson_is_found_by_its_title(index):
    for each in catalogue(REGISTRY):
        if each.kind in ("view", "lesson"):
            assert each in index.search(each.title)[:5], each.title


@pytest.mark.parametrize("query", ["", "  ", "?!", "qqqzzz", "\x00", "x" * 10_000])
def test_nonsense_finds_nothing(index, query):
    assert index.search(query) == []


def test_the_command_prints_the_results_or_refuses(capsys):
    assert not main(["list", "--search", "cramer", "rao", "--json"])
    best = json.loads(capsys.readouterr().out)[0]
    assert (best["panel"], best["view"]) == ("likelihood", "spread")
    assert "Rao" in best["title"]
    assert not main(["list", "ols", "--search", "ridge"])
    assert all(line.startswith("ols ") for line in capsys.readouterr().out.splitlines())
    assert main(["list", "--search", " "]) == 2
