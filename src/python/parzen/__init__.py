"""Exhaustive feature selection with a probabilistic neural network, as scikit-learn estimators."""

from ._calls import Flag, ParzenWarning, Subset
from ._estimators import PNNClassifier, PNNSelector
from ._library import library as _c

__all__ = ["Flag", "PNNClassifier", "PNNSelector", "ParzenWarning", "Subset"]
__version__: str = _c.pz_version().decode()
