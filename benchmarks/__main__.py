"""Run every benchmark, or the ones named: `python -m benchmarks [NAME ...]`."""

import sys
from importlib import import_module
from pathlib import Path


def main() -> None:
    files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    names = [each.stem for each in files if "\ndef run(" in each.read_text(encoding="utf-8")]
    if unknown := set(sys.argv[1:]) - set(names):
        sys.exit(f"No benchmark is called {', '.join(unknown)}. Choose from {', '.join(names)}.")
    for name in sys.argv[1:] or names:
        module = import_module(f"benchmarks.{name}")
        print(f"\n{name}: {(module.__doc__ or '').splitlines()[0]}", flush=True)
        for result in module.run():
            print(f"  {result}", flush=True)


main()
