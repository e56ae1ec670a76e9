"""The library's handles, failures, notices and interruptions, in Python's terms."""

import ctypes
import enum
import itertools
import logging
import re
import sys
import threading
import warnings
import weakref
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _library
from ._library import library as c

T = TypeVar("T")

# Notices that begin so report work going as planned. Any other is a warning.
_ROUTINE = ("Searching ", "Selection score:", "Keeping a checkpoint", "Resuming ", "Saved to ", "Stopped ")
_SECONDS_BETWEEN_LINES = 5
_SECONDS_TO_HEAR = 1
_SECONDS_TO_STOP = 10  # which includes saving a checkpoint
# What stands in Python for the options that concern a table's file.
_IN_PYTHON = {
    "--group": "groups",
    "--label": "y",
    "--features": "X",
}
_log = logging.getLogger("parzen")


class ParzenWarning(UserWarning):
    """Something was left out, or went wrong without stopping the work."""


class Flag(enum.IntFlag):
    """Reasons to doubt a prediction."""

    TIE = 1
    UNLIKE = 2
    MISSING = 4


class Subset(NamedTuple):
    """A subset of features with its leave-one-out selection score, which overstates accuracy on new cases."""

    features: tuple[str, ...]
    indices: tuple[int, ...]
    correct: int
    accuracy: float
    balanced_accuracy: float
    class_rates: tuple[float, ...]
    sigma: float


def _encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _sentence(text: bytes) -> str:
    """Spells the options in a message as parameters: --max-size becomes max_size."""
    sentence = text.decode(errors="replace")
    for flag, words in _IN_PYTHON.items():
        sentence = sentence.replace(flag, words)
    return re.sub(r"(?<![^ ])--([a-z][a-z-]+)", lambda flag: flag[1].replace("-", "_"), sentence)


def _checked(function: Callable[..., T], *arguments: object) -> T:
    error = _library.Error()
    result = function(*arguments, error)
    if not result:
        raise (ValueError if error.status == _library.BAD_INPUT else RuntimeError)(_sentence(error.message))
    return result


class Handle:
    """Owns a pointer, and keeps `needed` alive until it has been freed."""

    def __init__(self, pointer: int, free: Callable[[int], None], needed: "Handle | None" = None) -> None:
        self._as_parameter_ = pointer
        weakref.finalize(self, lambda _: free(pointer), needed).atexit = False


class Model(Handle):
    """A trained network. It pickles as the bytes of a model file, which later releases can read."""

    def __init__(self, pointer: int) -> None:
        super().__init__(pointer, c.pz_model_free)

    def __getstate__(self) -> bytes:
        size = ctypes.c_size_t()
        encoded = Handle(c.pz_model_encode(self, size), c.pz_text_free)
        return bytes((ctypes.c_char * size.value).from_address(encoded._as_parameter_))

    def __setstate__(self, encoded: bytes) -> None:
        Model.__init__(self, _checked(c.pz_model_decode, encoded, len(encoded)))

    @property
    def sigma(self) -> float:
        return float(c.pz_model_sigma(self))


class _Watcher:
    def __init__(self, verbose: int) -> None:
        self.verbose = verbose
        self.stopped = self.heard = False
        self.troubles: list[str] = []
        self.next_line = _SECONDS_BETWEEN_LINES

    def say(self, line: str) -> None:
        _log.info("%s", line)
        if self.verbose:
            print(line, file=sys.stderr, flush=True)

    def notice(self, _: object, text: bytes) -> None:
        sentence = _sentence(text)
        (self.say if sentence.startswith(_ROUTINE) else self.troubles.append)(sentence)

    def progress(self, _: object, pointer: Any) -> bool:
        now = pointer.contents
        if now.seconds >= self.next_line and now.done < now.total:
            self.next_line = now.seconds + _SECONDS_BETWEEN_LINES
            parts = [f"{now.done / now.total:.1%} after {now.seconds:.0f} s", _sentence(now.remark)]
            self.say(", ".join(filter(None, parts)))
        self.heard = self.stopped
        return not self.heard


def _watch(work: Callable[[_library.Observer], T], verbose: int) -> T:
    """Runs long work on a thread of its own, so that Ctrl-C arrives here.

    On the caller's thread it would be raised inside a callback, where ctypes prints and discards it.
    Work that is slow to stop is left to do so by itself: its thread holds every handle that it uses.
    """
    watcher = _Watcher(verbose)
    observer = _library.Observer(
        _library.NoticeFunction(watcher.notice), _library.ProgressFunction(watcher.progress)
    )
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work(observer))
        except BaseException as failure:
            outcome.set_exception(failure)

    try:
        threading.Thread(target=run, name="parzen", daemon=True).start()
        result = outcome.result()
    finally:
        watcher.stopped = True
        wait([outcome], _SECONDS_TO_HEAR)
        wait([outcome], _SECONDS_TO_STOP if watcher.heard else 0)
    for trouble in watcher.troubles:
        warnings.warn(trouble, ParzenWarning, stacklevel=4)
    return result


def _spelled(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    return ",".join(map(str, value)) if np.iterable(value) and not isinstance(value, str) else str(value)


def new_options(parameters: Mapping[str, object]) -> Handle:
    """None leaves an option at the library's default."""
    options = Handle(c.pz_options_new(), c.pz_options_free)
    for name, value in parameters.items():
        if value is not None:
            _checked(c.pz_options_set, options, _encode(name.replace("_", "-")), _encode(_spelled(value)))
    return options


def _texts(texts: Sequence[str]) -> Any:
    return (ctypes.c_char_p * len(texts))(*map(_encode, texts))


def new_table(
    values: NDArray[np.float64], names: Sequence[str], labels: Sequence[str], groups: Sequence[str] | None
) -> Handle:
    columns = _texts(names), _texts(labels), None if groups is None else _texts(groups)
    return Handle(_checked(c.pz_table_new, *values.shape, values, *columns), c.pz_table_free)


def select(table: Handle, options: Handle, verbose: int) -> Handle:
    return _watch(
        lambda observer: Handle(_checked(c.pz_select, table, options, observer), c.pz_result_free, table),
        verbose,
    )


def subsets(result: Handle, names: Sequence[str], classes: int, *, by_size: bool) -> list[Subset]:
    subset_at = c.pz_result_best_by_size if by_size else c.pz_result_top
    found = []
    for pointer in itertools.takewhile(bool, (subset_at(result, at) for at in itertools.count())):
        one = pointer.contents
        indices = tuple(one.features[: one.size])
        features, rates = tuple([names[index] for index in indices]), tuple(one.class_rate[:classes])
        found.append(
            Subset(features, indices, one.correct, one.accuracy, one.balanced_accuracy, rates, one.sigma)
        )
    return found


def report(result: Handle) -> str:
    text = Handle(c.pz_result_report(result, _library.FORMAT_TEXT), c.pz_text_free)
    return ctypes.string_at(text._as_parameter_).decode(errors="replace")


def train(table: Handle, options: Handle, verbose: int) -> Model:
    return _watch(lambda observer: Model(_checked(c.pz_model_train, table, options, observer)), verbose)


class Prediction(NamedTuple):
    classes: NDArray[np.intc]
    probabilities: NDArray[np.float64]
    flags: NDArray[np.intc]


def predict(model: Model, options: Handle, values: NDArray[np.float64], verbose: int) -> Prediction:
    """Each call has its own predictor, so threads may share an estimator and a process may fork."""
    cases = len(values)
    predictor = Handle(_checked(c.pz_predictor_new, model, options), c.pz_predictor_free, model)
    found = Prediction(
        np.empty(cases, np.intc), np.empty((cases, c.pz_model_classes(model))), np.empty(cases, np.intc)
    )
    _watch(lambda observer: _checked(c.pz_predict, predictor, cases, values, *found, observer), verbose)
    return found
