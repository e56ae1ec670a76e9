"""The estimators as scikit-learn's users meet them, and against the command line."""

import datetime
import enum
import io
import json
import logging
import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn
from parzen import Flag, ParzenWarning, PNNClassifier, PNNSelector, __version__
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

pytestmark = pytest.mark.filterwarnings("error::parzen.ParzenWarning")


@pytest.mark.filterwarnings("ignore::parzen.ParzenWarning")
@estimator_checks.parametrize_with_checks([PNNClassifier(), PNNSelector()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:X .* feature names")
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform_pandas,
    ],
)
def test_scikit_learn_checks_of_names(check):
    check("PNNSelector", PNNSelector())


def test_version_is_the_programs(command):
    assert command("--version") == f"parzen {__version__}\n"


@pytest.mark.parametrize(
    ("parameters", "flags"),
    [
        ({}, ""),
        (
            {"max_size": 3, "sigma": [0.3, np.float32(0.5)], "metric": "balanced", "top": np.int64(25)},
            "--max-size 3 --sigma 0.3,0.5 --metric balanced --top 25",
        ),
        (
            {"min_size": 3, "max_size": 3, "keep": ["ash"], "scale": "minmax", "priors": "empirical"},
            "--min-size 3 --max-size 3 --keep ash --scale minmax --priors empirical",
        ),
        (
            {"method": "forward", "classifier": "knn", "neighbours": 5, "prefilter": 8, "threads": 1},
            "--method forward --classifier knn --neighbours 5 --prefilter 8",
        ),
    ],
)
def test_ranking_is_the_command_lines(wine, command, tmp_path, parameters, flags):
    X, y = wine
    X.iloc[::17, 2] = np.nan
    groups = np.arange(len(y)) // 3
    X.assign(kind=y, patient=groups).to_csv(table := tmp_path / "wine.csv", index=False)
    printed = json.loads(command("search", table, *f"--label kind --group patient --json -q {flags}".split()))
    selector = PNNSelector(**parameters).fit(X, y, groups=groups)
    for ours, theirs in (
        (selector.ranking_, printed["top"]),
        (selector.best_by_size_, printed["best_by_size"]),
    ):
        assert [(list(one.features), one.correct, one.balanced_accuracy) for one in ours] == [
            (one["features"], one["correct"], pytest.approx(one["balanced_accuracy"])) for one in theirs
        ]
    winner = printed["top"][0]["features"]
    assert selector.ranking_[0].class_rates == pytest.approx([one["rate"] for one in printed["classes"]])
    assert printed["sigma"] in (None, selector.sigma_)
    assert list(selector.get_feature_names_out()) == winner
    np.testing.assert_array_equal(selector.transform(X), X[winner])
    assert winner[0] in selector.report_ and "class_0" in selector.report_


def test_predictions_are_the_command_lines(wine, command, tmp_path):
    X, y = wine
    X[::2].assign(kind=y).to_csv(tmp_path / "train.csv", index=False)
    X[1::2].to_csv(tmp_path / "new.csv", index=False)
    model = tmp_path / "model"
    command(
        "train", tmp_path / "train.csv", "-o", model, *"--label kind --method none --sigma 0.5,1,2 -q".split()
    )
    printed = pd.read_csv(io.StringIO(command("predict", model, tmp_path / "new.csv", "-q")))
    classifier = PNNClassifier(sigma=[0.5, 1, 2]).fit(X[::2], y[::2])
    assert list(classifier.predict(X[1::2])) == list(printed["predicted"])
    np.testing.assert_allclose(classifier.predict_proba(X[1::2]), printed.filter(like="class_"), atol=1e-3)


def test_probabilities_follow_the_formula(wine):
    X, y = (part.to_numpy() for part in wine)
    train, new = X[::2], X[1::2]
    kernel = np.exp(-(((new[:, None] - train) / train.std(0, ddof=1)) ** 2).sum(2) / (2 * 1.5**2))
    density = np.column_stack([kernel[:, y[::2] == label].mean(1) for label in np.unique(y)])
    found = PNNClassifier(sigma=1.5, exact=True).fit(train, y[::2]).predict_proba(new)
    np.testing.assert_allclose(found, density / density.sum(1, keepdims=True), rtol=1e-9)


@pytest.mark.parametrize(
    ("labels", "dtype"),
    [
        (["a", "A", " a"], None),
        (["", "1", "01"], "string"),
        (["κακοήθης", "良性", "x" * 3000], "category"),
        ([10, 9, -1], "Int64"),
        ([2**60 + 1, 2**60, 0], "Int64"),
        ([10, 9, -1], object),
        ([2, "2", "high"], object),
        (list(enum.Enum("Grade", "III I II")), object),
        ([3.0, 1.0, 2.0], None),
        ([True, False, True], None),
        ([datetime.date(2020, 1, day) for day in (3, 1, 2)], object),
    ],
)
def test_any_labels_stay_apart_and_come_back(labels, dtype):
    X = np.repeat([[0.0], [10], [20]], 4, axis=0) + np.tile([[0], [0.1], [0.2], [0.3]], (3, 1))
    y = pd.Series([label for label in labels for _ in range(4)], dtype=dtype)
    assert list(PNNClassifier(sigma=0.1).fit(X, y).predict(X)) == list(y)
    assert PNNSelector(sigma=0.1).fit(X, y).ranking_[0].class_rates == (1,) * len(set(labels))


def test_many_classes_keep_their_order():
    y = np.repeat(np.arange(120), 2)
    X = y[:, None].astype(float)
    assert list(PNNClassifier(sigma=0.001).fit(X, y).predict_proba(X).argmax(1)) == list(y)


def test_flags(wine):
    X, y = (part.to_numpy() for part in wine)
    new = X[:3].copy()
    new[1, 2], new[2] = np.nan, 1e6
    assert list(PNNClassifier().fit(X, y).predict_flags(new)) == [0, Flag.MISSING, Flag.UNLIKE]
    assert PNNClassifier().fit([[-1], [1]], [0, 1]).predict_flags([[0]])[0] & Flag.TIE


@pytest.mark.parametrize(
    "keep", [["a, b", "c*"], [1, -2], [False, True, True, False], pd.Index(["c*", "a, b"])]
)
def test_keep_takes_names_indices_and_masks(wine, keep):
    X = wine[0].iloc[:, :4].set_axis(["a", "a, b", "c*", "cc"], axis=1)
    assert list(PNNSelector(keep=keep, max_size=2).fit(X, wine[1]).get_support(indices=True)) == [1, 2]


@pytest.mark.parametrize("keep", [[0, 1], [2], [3], [4], [0, 5]])
def test_keep_tells_similar_names_apart(wine, keep):
    names = ["a", "b", "a,b", " a", "", ",b"]
    X = wine[0].iloc[:, :6].set_axis(names, axis=1)
    kept = [names[index] for index in keep]
    for given in keep, kept:
        assert list(PNNSelector(keep=given, max_size=len(keep)).fit(X, wine[1]).ranking_[0].features) == kept


def test_long_patient_numbers_stay_apart(wine):
    groups = np.arange(178) // 3
    found = PNNSelector(max_size=2).fit(*wine, groups=pd.Series(2**60 + groups, dtype="Int64"))
    assert found.ranking_ == PNNSelector(max_size=2).fit(*wine, groups=groups).ranking_


def test_pickled_pipeline_outlives_the_original(wine):
    pipeline = (
        make_pipeline(PNNSelector(max_size=2), PNNClassifier()).set_output(transform="pandas").fit(*wine)
    )
    expected, ranking, stored = pipeline.predict_proba(wine[0]), pipeline[0].ranking_, pickle.dumps(pipeline)
    del pipeline
    loaded = pickle.loads(stored)
    np.testing.assert_array_equal(loaded.predict_proba(wine[0]), expected)
    assert loaded[0].ranking_ == ranking
    assert list(loaded[1].feature_names_in_) == list(ranking[0].features)


def test_estimators_pickled_by_release_0_1_still_load():
    """Both were fitted on X = [[0, 5], [1, 7], [10, 7], [11, 5]] and y = low, low, high, high."""
    selector, classifier = pickle.loads(Path(__file__).with_name("estimators-0.1.pickle").read_bytes())
    assert selector.transform([[2, 6]]).tolist() == [[2]]
    assert (selector.ranking_[0].features, selector.ranking_[0].correct) == (("x0",), 4)
    assert list(classifier.predict([[2, 6], [9, 6]])) == ["low", "high"]


def test_cross_validation_finds_nothing_in_noise():
    X, y = np.random.default_rng(1).normal(size=(60, 60)), np.arange(60) % 2
    assert PNNSelector(max_size=3).fit(X, y).ranking_[0].accuracy > 0.75
    assert cross_val_score(make_pipeline(PNNSelector(max_size=3), PNNClassifier()), X, y, cv=10).mean() < 0.65


@pytest.mark.parametrize("routing", [False, True])
def test_groups_reach_the_selector_in_cross_validation(routing):
    """One column only recognises the patient, and so wins unless patients are held out whole."""
    random, groups = np.random.default_rng(2), np.repeat(np.arange(40), 4)
    y = groups % 2
    X = np.column_stack([groups, y + random.normal(0, 0.5, len(y))])
    pipeline = make_pipeline(PNNSelector(max_size=1, sigma=0.02), PNNClassifier())
    assert list(pipeline.fit(X, y)[0].get_support()) == [True, False]
    given = (
        {"params": {"groups": groups}}
        if routing
        else {"groups": groups, "params": {"pnnselector__groups": groups}}
    )
    with sklearn.config_context(enable_metadata_routing=routing):
        fitted = cross_validate(pipeline, X, y, cv=GroupKFold(4), return_estimator=True, **given)["estimator"]
    assert [list(one[0].get_support()) for one in fitted] == [[False, True]] * 4


def test_grid_search(wine):
    search = GridSearchCV(
        make_pipeline(PNNSelector(), PNNClassifier()), {"pnnselector__max_size": [1, 3]}, cv=3, n_jobs=2
    )
    assert search.fit(*wine).best_params_ == {"pnnselector__max_size": 3}


def test_trouble_warns_and_routine_is_logged(wine, caplog, capfd):
    X, y = wine
    with (
        caplog.at_level(logging.INFO, "parzen"),
        pytest.warns(ParzenWarning, match="every case: flat") as caught,
    ):
        PNNSelector(max_size=1).fit(X.assign(flat=1), y)
    assert [one.filename for one in caught] == [__file__]
    assert caplog.messages[0].startswith("Searching 13 subsets")
    assert capfd.readouterr() == ("", "")
    PNNSelector(max_size=1, verbose=1).fit(X, y)
    assert capfd.readouterr().err.startswith("Searching 13 subsets")


@pytest.mark.parametrize(
    ("parameters", "given", "message"),
    [
        ({"max_size": 0}, {}, "^max_size: '0' is not a whole number"),
        ({"min_size": 3, "max_size": 2}, {}, "^max_size: 2 is less than the 3 that min_size"),
        ({"sigma": []}, {}, "^sigma: "),
        ({"keep": ["alcohl"]}, {}, "did you mean 'alcohol'"),
        ({"keep": [13]}, {}, "^keep: index 13"),
        ({}, {"y": ["one"] * 178}, r"\(one\).*two classes"),
        ({}, {"y": ["a", None] * 89}, "y contains None"),
        ({}, {"y": pd.Series(["a", None] * 89, dtype="string")}, "y contains <NA> at position 1"),
        ({}, {"y": ["a", "b"] * 88 + [np.nan] * 2}, "y contains nan at position 176"),
        ({}, {"y": np.linspace(0, 1, 178)}, "continuous"),
        ({}, {"groups": [1, 2]}, "inconsistent numbers"),
        ({}, {"groups": [1, np.nan] * 89}, "groups contains nan"),
        ({}, {"groups": [*map(str, range(177)), np.nan]}, "groups contains nan"),
        ({}, {"groups": pd.to_datetime([*range(177), None], unit="D")}, "groups contains NaT"),
        ({}, {"groups": ["a", None] * 89}, "groups contains None"),
        ({}, {"X": np.full((178, 2), np.inf)}, "infinity"),
    ],
)
def test_bad_input_is_named_and_leaves_no_old_result(wine, parameters, given, message):
    selector = PNNSelector(max_size=1).fit(*wine).set_params(**parameters)
    with pytest.raises(ValueError, match=message):
        selector.fit(**{"X": wine[0], "y": wine[1]} | given)
    with pytest.raises(NotFittedError):
        selector.get_support()


def test_the_manuals_examples_run(capsys):
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    assert "flavanoids" in capsys.readouterr().out and len(names["scores"]) == 5
