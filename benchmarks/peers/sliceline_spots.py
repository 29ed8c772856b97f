"""How long sliceline takes to search single columns and pairs."""

import json
import sys
import time

import numpy as np
from sliceline.slicefinder import Slicefinder

data = np.load(sys.argv[1])
start = time.perf_counter()
Slicefinder(alpha=0.99, k=5, max_l=2, verbose=False).fit(data["codes"], data["errors"])
print(json.dumps({"seconds": time.perf_counter() - start}))
