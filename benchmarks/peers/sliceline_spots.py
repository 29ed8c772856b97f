"""For each file, the slices that sliceline reports among columns and pairs, and its time."""

import json
import sys
import time
from typing import Any

import numpy as np
from sliceline.slicefinder import Slicefinder


def search(codes: Any, errors: Any) -> tuple[list[list[str]], float]:
    start = time.perf_counter()
    finder = Slicefinder(alpha=0.99, k=5, max_l=2, verbose=False).fit(codes, errors)
    took = time.perf_counter() - start
    spots = [
        [f"c{at}=v{value}" for at, value in enumerate(each) if value is not None]
        for each in finder.top_slices_
    ]
    return spots, took


data = np.load(sys.argv[1])
print(json.dumps([search(*each) for each in zip(data["codes"], data["errors"], strict=True)]))
