"""Other people's tools, each run in an environment of its own so that none changes ours."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np


def run_peer(script: str, packages: Sequence[str], **arrays: Any) -> Any:
    """Run a script of this folder on an .npz file of the arrays, and read the JSON it prints."""
    needs = [word for each in packages for word in ("--with", each)]
    command = [sys.executable, "-m", "uv", "run", "--quiet", "--no-project", "--isolated", *needs]
    own = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with tempfile.TemporaryDirectory() as folder:
        np.savez(data := Path(folder, "data.npz"), **arrays)
        done = subprocess.run(
            [*command, "python", str(Path(__file__).with_name(script)), str(data)],
            check=True,
            stdout=subprocess.PIPE,
            env=own,
            timeout=1800,
        )
    return json.loads(done.stdout.splitlines()[-1])
