"""The data of pictures and the counts of changed predictions, from values that R made."""

import numpy as np
import pandas as pd
import pytest

from parity.harness.bridge.to_r import to_r
from parity.harness.compare.rules import Rule
from parity.harness.pictures.choice import pictures_of
from parity.harness.porting.scores import changed_values
from parity.harness.predictions import predictions_of
from parity.harness.result import Predictions


@pytest.fixture(scope="module")
def checks(result, audited):
    return {check.name.rpartition("::")[2]: check for check in (*audited.checks, *result.checks)}


def test_the_kind_of_value_chooses_the_picture(checks):
    expected = {
        "messages": ["rows"],
        "labels": ["classes"],
        "sizes": ["histogram"],
        "words": ["words"],
        "word_counts": ["word_counts"] * 2,
        "by_label": [],
        "tiny": [],
        "weights": ["differences"],
        "decomposed": ["singular_values"],
        "tree": ["tree"],
        "confusion": ["confusion"],
        "confusions": ["confusions"] * 2,
        "scores": ["scores"],
        "tokens": ["words"],
        "dfm": ["words"],
        "train": ["tuning", "tree"],
        "confusionMatrix": ["confusion"],
        "varImp": ["importance"],
    }
    assert {name: [p.kind for p in checks[name].pictures] for name in expected} == expected


def test_identical_values_have_equal_pictures(checks):
    pictures = [p for c in checks.values() if c.verdict == "identical" for p in c.pictures]
    assert len(pictures) >= 10
    assert [p.r for p in pictures] == [p.python for p in pictures]


def test_each_side_is_drawn_from_its_own_value(checks):
    (classes,), (cloud,), (histogram,) = (
        checks[n].pictures for n in ("predicted", "words", "sizes")
    )
    assert (classes.r.series[0].values, classes.python.series[0].values) == ((40, 20), (38, 22))
    assert (cloud.r.words[0], cloud.python.words[0]) == ("canary0", "CANARY0")
    assert cloud.r.weights[0] == 60
    assert histogram.r.edges == histogram.python.edges
    assert histogram.r.counts != histogram.python.counts
    assert sum(histogram.r.counts) == sum(histogram.python.counts) == 60
    first, second = checks["confusions"].pictures
    assert (first.part, first.r.row_title, first.r.column_title) == ("first", "predicted", "labels")
    assert first.r.cells != first.python.cells
    assert second.r.cells == second.python.cells == ((40, 0), (0, 20))


def test_a_tree_reads_as_r_prints_it(checks):
    nodes = checks["train"].pictures[1].r.nodes
    assert [(n.depth, n.condition, n.size, n.label) for n in nodes[:3]] == [
        (0, "all rows", 150, None),
        (1, "canary3 < 2.45", 50, "setosa"),
        (1, "canary3 ≥ 2.45", 100, None),
    ]


def test_a_form_that_cannot_be_drawn_leaves_r_alone(checks):
    (picture,) = checks["tree"].pictures
    assert picture.r.nodes
    assert picture.python is None


def test_unlike_results_have_pictures_too(result):
    (item,) = (item for item in result.information if item.kind == "unlike")
    assert (item.name, item.pictures[0].kind) == ("guesses", "classes")


def test_unlike_lists_are_counted_element_by_element():
    theirs = to_r({"first": np.eye(2), "second": np.eye(2)})
    ours = {"first": np.eye(2), "second": np.ones((2, 2))}
    assert changed_values("x", theirs, ours, "").text.startswith("x: 2 of 8 values change.")


def test_the_map_holds_just_the_cells_that_differ(checks):
    blocks = np.array(checks["weights"].pictures[0].both.blocks)
    assert blocks.sum() == blocks[10:, 10:].sum() == 30 * 10


def test_the_map_leaves_out_what_the_rule_allows():
    theirs = np.ones((10, 10))
    ours = theirs + 1e-9
    ours[9, 0] = np.nan
    (picture,) = pictures_of(to_r(theirs), ours, differs=True, rule=Rule("near", "", 1e-6))
    assert np.argwhere(picture.both.blocks).tolist() == [[9, 0]]


def test_missing_and_infinite_numbers_are_counted_apart():
    values = np.array([*np.linspace(0, 1, 60), np.nan, np.inf])
    (picture,) = pictures_of(to_r(values), values)
    assert (sum(picture.r.counts), picture.r.left_out) == (60, 2)


def test_changed_predictions_are_counted(checks, result, audited):
    assert checks["predicted"].predictions == Predictions(2, 60)
    assert checks["predict"].predictions == checks["train"].predictions == Predictions(0, 150)
    assert checks["tree"].predictions == Predictions(None, None)
    assert checks["labels"].predictions is None
    assert (result.predictions_changed, audited.predictions_changed) == (True, False)


@pytest.mark.parametrize(
    ("name", "code", "python", "expected"),
    [
        ("testPred", "", ["a", "a", "b"], Predictions(1, 3)),
        ("y", "y <- stats::predict(fit, new)", ["b", "a", "a"], Predictions(3, 3)),
        ("predicted", "", ["a", "b"], Predictions(None, None)),
        ("predictors", "predictors <- x # not predict(x)", ["a", "a", "b"], None),
    ],
)
def test_predictions_are_known_by_name_or_by_call(name, code, python, expected):
    theirs = to_r(pd.Categorical(["a", "b", "b"]))
    assert predictions_of(name, code, theirs, python, agrees=False) == expected


def test_predictions_are_found_inside_a_list():
    theirs = to_r({"weights": np.array([1.0, 2]), "predicted": pd.Categorical(["a", "b"])})
    ours = {"weights": [3, 4], "predicted": ["a", "a"]}
    assert predictions_of("svm", "", theirs, ours, agrees=False) == Predictions(1, 2)
