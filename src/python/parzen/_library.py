"""The part of parzen.h that the estimators use, declared for ctypes, which releases the GIL in each call."""

import ctypes
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_void_p
from importlib.resources import files
from typing import Any

import numpy as np

BAD_INPUT = 2
FORMAT_TEXT = 0


class Error(ctypes.Structure):
    _fields_ = [("status", c_int), ("message", c_char * 1024)]


class Progress(ctypes.Structure):
    _fields_ = [
        ("unit", c_char_p),
        ("done", c_double),
        ("total", c_double),
        ("seconds", c_double),
        ("remark", c_char_p),
    ]


NoticeFunction = CFUNCTYPE(None, c_void_p, c_char_p)
ProgressFunction = CFUNCTYPE(c_bool, c_void_p, POINTER(Progress))


class Observer(ctypes.Structure):
    _fields_ = [
        ("notice", NoticeFunction),
        ("progress", ProgressFunction),
        ("context", c_void_p),
        ("spent", c_void_p),
        ("stopped", c_void_p),
    ]


class Subset(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("features", POINTER(c_int)),
        ("correct", c_size_t),
        ("accuracy", c_double),
        ("balanced_accuracy", c_double),
        ("sigma", c_double),
        ("class_rate", POINTER(c_double)),
    ]


def _load() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(str(files("parzen") / "libparzen.so"))
    except OSError as cause:
        raise ImportError(
            f"{cause}. Install the package that holds it, or build Parzen on this machine."
        ) from cause
    doubles = np.ctypeslib.ndpointer(np.double, flags="C")
    ints = np.ctypeslib.ndpointer(np.intc, flags="C")
    texts, error, observer = POINTER(c_char_p), POINTER(Error), POINTER(Observer)
    signatures: dict[str, tuple[Any, ...]] = {  # the result, then the arguments
        "pz_version": (c_char_p,),
        "pz_text_free": (None, c_void_p),
        "pz_options_new": (c_void_p,),
        "pz_options_set": (c_bool, c_void_p, c_char_p, c_char_p, error),
        "pz_options_free": (None, c_void_p),
        "pz_table_new": (c_void_p, c_size_t, c_size_t, doubles, texts, texts, texts, error),
        "pz_table_free": (None, c_void_p),
        "pz_select": (c_void_p, c_void_p, c_void_p, observer, error),
        "pz_result_top": (POINTER(Subset), c_void_p, c_size_t),
        "pz_result_best_by_size": (POINTER(Subset), c_void_p, c_size_t),
        "pz_result_report": (c_void_p, c_void_p, c_int),
        "pz_result_free": (None, c_void_p),
        "pz_model_train": (c_void_p, c_void_p, c_void_p, observer, error),
        "pz_model_encode": (c_void_p, c_void_p, POINTER(c_size_t)),
        "pz_model_decode": (c_void_p, c_char_p, c_size_t, error),
        "pz_model_sigma": (c_double, c_void_p),
        "pz_model_classes": (c_size_t, c_void_p),
        "pz_model_free": (None, c_void_p),
        "pz_predictor_new": (c_void_p, c_void_p, c_void_p, error),
        "pz_predict": (c_bool, c_void_p, c_size_t, doubles, ints, doubles, ints, observer, error),
        "pz_predictor_free": (None, c_void_p),
    }
    for name, (result, *arguments) in signatures.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


library = _load()
