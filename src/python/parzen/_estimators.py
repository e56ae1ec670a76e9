"""The scikit-learn estimators. Each parameter is the library's option of the same name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _calls

_VALUES = {"dtype": np.float64, "order": "C", "ensure_all_finite": "allow-nan"}


def _without_gaps(values: ArrayLike, name: str) -> ArrayLike:
    """scikit-learn would pass None and NaT, take a NaN in a list of text for "nan", and round an Int64."""
    objects = np.asarray(values, dtype=object)
    if not objects.ndim:
        return values
    for at, value in enumerate(objects.flat):
        if value is None or type(value).__name__ == "NAType" or value != value:
            raise ValueError(f"Input {name} contains {value} at position {at}: every case needs a value.")
    return np.asarray(values)


def _nameable(name: str) -> str:
    """Quotes a column's name if a list of names, which the library splits and trims, could not hold it."""
    return name if name and name == name.strip().strip(",") and ",," not in name else repr(name)


def _levels(values: NDArray[Any]) -> tuple[NDArray[Any], list[str]]:
    """The distinct values, in order if they have one, and each case's as text for the library.

    The text starts with the value's number, since the library sorts it, and takes "a" and "A" for one.
    """
    try:
        distinct, numbers = np.unique(values, return_inverse=True)
    except TypeError:
        first: dict[object, int] = {}
        rows = [first.setdefault(value, row) for row, value in enumerate(values)]
        distinct, numbers = values[list(first.values())], np.unique(rows, return_inverse=True)[1]
    width = len(str(len(distinct) - 1))
    texts = [f"{number:0{width}} ({value})" for number, value in enumerate(distinct)]
    return distinct, [texts[number] for number in numbers.tolist()]


def _group_texts(groups: ArrayLike, labels: NDArray[Any]) -> list[str]:
    column = column_or_1d(_without_gaps(groups, "groups"))
    check_consistent_length(labels, column)
    return _levels(column)[1]


@dataclass(kw_only=True, eq=False, repr=False)
class _Network(BaseEstimator):
    sigma: float | Sequence[float] | NDArray[np.float64] | str | None = None
    priors: Literal["equal", "empirical"] | None = None
    scale: Literal["zscore", "minmax", "none"] | None = None
    metric: Literal["accuracy", "balanced"] | None = None
    exact: bool = False
    devices: str | None = None
    threads: int | None = None
    verbose: int = 0

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags

    def _names(self) -> list[str]:
        if hasattr(self, "feature_names_in_"):
            return list(self.feature_names_in_)
        return [f"x{index}" for index in range(self.n_features_in_)]

    def _options(self, **overrides: object) -> _calls.Handle:
        return _calls.new_options(self.get_params(deep=False) | {"verbose": None} | overrides)

    def _table(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None) -> _calls.Handle:
        # A fit that fails or is interrupted must not leave the last one's results under new names.
        for name in [name for name in vars(self) if name.endswith("_") and not name.startswith("_")]:
            delattr(self, name)
        values, labels = validate_data(self, X, _without_gaps(y, "y"), ensure_min_samples=2, **_VALUES)
        self.classes_, texts = _levels(labels)
        if all(isinstance(label, float | np.floating) for label in self.classes_):
            check_classification_targets(labels.astype(float))
        group_texts = None if groups is None else _group_texts(groups, labels)
        return _calls.new_table(values, [*map(_nameable, self._names())], texts, group_texts)


@dataclass(kw_only=True, eq=False, repr=False)
class PNNClassifier(ClassifierMixin, _Network):
    """A probabilistic neural network over all the columns of X. It scales them, and fills in NaN, itself.

    Parameters
    ----------
    sigma : float, list of float or str, default 0.7
        The kernel width, in spreads. From a list, or a range such as "0.1:0.9:0.02", leave-one-out chooses.
    priors : {"equal", "empirical"}, default "equal"
        Weigh classes alike, or by their size.
    scale : {"zscore", "minmax", "none"}, default "zscore"
        A feature's spread: its standard deviation, half its range, or 1.
    metric : {"accuracy", "balanced"}, default "accuracy"
        What a choice between widths is made by.
    exact : bool, default False
        Work out every case in double precision.
    devices : str, default "auto"
        Where to work, such as "cpu" or "cpu,cuda:0".
    threads : int, default as many as the process may use
    verbose : int, default 0
        Print the plan and the progress.

    Attributes
    ----------
    classes_ : ndarray
    sigma_ : float
        The width in use.
    """

    # Under metadata routing, groups given to cross-validation also arrive here.
    __metadata_request__fit = {"groups": True}

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> "PNNClassifier":
        """Keeps the cases. While a width is chosen, those of one group are held out together."""
        table = self._table(X, y, groups)
        self.model_ = _calls.train(table, self._options(method="none"), self.verbose)
        self.sigma_ = self.model_.sigma
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def _predict(self, X: ArrayLike) -> _calls.Prediction:
        check_is_fitted(self)
        values = validate_data(self, X, reset=False, **_VALUES)
        return _calls.predict(self.model_, self._options(), values, self.verbose)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The most probable class of each case, or the first of those that tie."""
        indices = self._predict(X).classes
        return np.take(self.classes_, indices)

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """A row for each case, and a column for each of `classes_`."""
        return self._predict(X).probabilities

    def predict_flags(self, X: ArrayLike) -> NDArray[np.intc]:
        """For each case, the sum of the `Flag`s that cast doubt on its prediction."""
        return self._predict(X).flags


@dataclass(kw_only=True, eq=False, repr=False)
class PNNSelector(SelectorMixin, _Network):
    """Tries every subset of the columns of X, scores each by leave-one-out, and keeps the best.

    Parameters
    ----------
    min_size, max_size : int, default 1, and up to 6 by the table's size
        The fewest and the most features in a subset.
    keep : list of str or int, or a boolean mask
        Columns that are in every subset, and count toward its size.
    top : int, default 10
        How many subsets `ranking_` holds.
    method : str, default "exhaustive"
        Or "forward", "backward", "floating-forward" or "floating-backward".
    prefilter : int
        First keep this many features, which separate best and correlate least.
    rank_weight, correlation_weight : float, default 1
        How the prefilter weighs the two.
    classifier : {"pnn", "knn", "lda", "bayes", "svm"}, default "pnn"
        What scores a subset.
    neighbours, ridge, kernel, degree
        The settings of the other classifiers, as in `parzen search --help`.
    sigma, priors, scale, metric, exact, devices, threads, verbose
        As for `PNNClassifier`; `metric` also ranks the subsets.

    Attributes
    ----------
    ranking_ : list of Subset
        The best subsets, the winner first. Their scores overstate accuracy on new cases.
    best_by_size_ : list of Subset
    support_ : ndarray of bool
    sigma_ : float
        The width that the winner was scored with, if by a PNN.
    classes_ : ndarray
    report_ : str
        What `parzen search` prints, with its truth table and cautions.
    """

    min_size: int | None = None
    max_size: int | None = None
    keep: ArrayLike | None = None
    top: int | None = None
    method: Literal["exhaustive", "forward", "backward", "floating-forward", "floating-backward"] | None = (
        None
    )
    prefilter: int | None = None
    rank_weight: float | None = None
    correlation_weight: float | None = None
    classifier: Literal["pnn", "knn", "lda", "bayes", "svm"] | None = None
    neighbours: int | None = None
    ridge: float | None = None
    kernel: Literal["rbf", "polynomial"] | None = None
    degree: int | None = None

    __metadata_request__fit = {"groups": True}

    def _kept(self, names: list[str]) -> str | None:
        keep = np.ravel([] if self.keep is None else self.keep)
        try:
            kept = np.array(names)[keep] if keep.dtype.kind in "biu" else keep
        except IndexError as cause:
            raise ValueError(f"keep: {cause}") from None
        # With one comma, "a" and "b" would spell the column "a,b".
        return ",,".join(_nameable(str(name)) for name in kept) or None

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> "PNNSelector":
        """Searches. The cases of one group, such as a patient, are held out together."""
        table, names = self._table(X, y, groups), self._names()
        result = _calls.select(table, self._options(keep=self._kept(names)), self.verbose)
        self.ranking_ = _calls.subsets(result, names, len(self.classes_), by_size=False)
        self.best_by_size_ = _calls.subsets(result, names, len(self.classes_), by_size=True)
        self.report_ = _calls.report(result)
        self.sigma_ = self.ranking_[0].sigma
        self.support_ = np.isin(np.arange(len(names)), self.ranking_[0].indices)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "support_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_
