"""Ctrl-C, the GIL, threads and forks."""

import logging
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from parzen import PNNClassifier, PNNSelector


def noise(cases, features):
    return np.random.default_rng(3).normal(size=(cases, features)), np.arange(cases) % 2


def interrupted(work):
    """The signal comes from a Python thread, which can run only if the work has released the GIL."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.4, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        timer.cancel()
        timer.join()
        signal.signal(signal.SIGINT, previous)
    for thread in threading.enumerate():
        if thread.name == "parzen":
            thread.join(100)
            assert not thread.is_alive()


@pytest.mark.parametrize("parameters", [{}, {"classifier": "knn"}, {"sigma": [0.5, 1]}])
def test_ctrl_c_stops_a_search_that_would_take_years(parameters, wine, capfd, caplog):
    selector = PNNSelector(max_size=8, devices="cpu", **parameters)
    with caplog.at_level(logging.INFO, "parzen"):
        interrupted(lambda: selector.fit(*noise(60, 300)))
    assert caplog.messages[0].startswith("Searching")
    assert capfd.readouterr() == ("", "")
    assert not hasattr(selector, "ranking_")
    assert selector.set_params(max_size=1).fit(*wine).get_support().sum() == 1


def test_ctrl_c_ends_a_script_whose_search_is_still_being_prepared():
    script = """if True:
        import numpy, parzen, signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        X = numpy.random.default_rng(4).normal(size=(20_000, 200))
        parzen.PNNSelector(max_size=8, threads=1, verbose=1).fit(X, numpy.arange(20_000) % 2)"""
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True) as child:
        try:
            assert child.stderr.readline().startswith("Searching")
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[1].endswith("KeyboardInterrupt\n")
        finally:
            child.kill()
    assert child.returncode == -signal.SIGINT


def test_ctrl_c_stops_a_long_prediction():
    classifier = PNNClassifier(exact=True, devices="cpu").fit(*noise(50_000, 2))
    new = noise(2_000_000, 2)[0]
    interrupted(lambda: classifier.predict(new))


def test_threads_share_a_classifier(wine):
    X, y = (part.to_numpy() for part in wine)
    classifier = PNNClassifier().fit(X, y)
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(classifier.predict, [X] * 40):
            np.testing.assert_array_equal(found, classifier.predict(X))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_search(wine):
    selector = PNNSelector(max_size=3)
    expected = selector.fit(*wine).ranking_
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(selector.fit, wine).get(60).ranking_ == expected
