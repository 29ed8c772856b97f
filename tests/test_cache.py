from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest

from cutline.data.cache import Cache


def test_the_least_recently_used_value_goes_when_the_bytes_run_out():
    cache, made = Cache(250_000), []

    def get(key, size=100_000):
        return cache.get(key, lambda: made.append(key) or np.zeros(size, np.uint8))

    for key in "abacab":
        get(key)
    get("too large", 300_000)
    assert made == ["a", "b", "c", "b", "too large"]
    assert cache.nbytes == 200_000 + len("ab")


def test_threads_that_ask_together_get_one_value():
    cache, together = Cache(10**6), Barrier(8)

    def ask(_):
        together.wait()
        return cache.get("key", lambda: np.sort(np.random.default_rng(0).random(100_000)))

    with ThreadPoolExecutor(8) as pool:
        assert len({id(each) for each in list(pool.map(ask, range(8)))}) == 1


def test_a_failure_is_not_remembered():
    cache = Cache(10**6)
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)
    assert cache.get("key", lambda: 2) == 2


def test_keys_and_nested_values_are_weighed():
    cache = Cache(1_000_000)
    for key in range(10):
        cache.get((key, bytes(100_000)), lambda: {"rows": [bytes(100_000), "x" * 100_000]})
    assert 900_000 <= cache.nbytes < 901_000
