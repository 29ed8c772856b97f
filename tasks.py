"""Run, test and check Cutline from a checkout. Each task first installs what it needs.

python3 tasks.py run [FILE] [OPTIONS]   open the app; takes what `cutline` takes
python3 tasks.py test [PYTEST ARGS]     run the tests, with a share of the thorough ones
python3 tasks.py test --all             with all of the thorough ones
python3 tasks.py test --quick           only the fast ones that need nothing but Python
python3 tasks.py test --lowest          those that need only Python, at the lowest versions allowed
python3 tasks.py lint                   check style and types, in Python and JavaScript
python3 tasks.py docs [--serve]         remake the reference pages, and build the manual in site/
python3 tasks.py docs --pictures        also retake the tutorial's pictures
python3 tasks.py bench [NAMES]          run the benchmarks
"""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 - nothing has checked the version before this script
    sys.exit("Cutline needs Python 3.11 or later. Run this script with a newer Python.")

import tomllib

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
LOWEST_VENV = VENV / "lowest"
_PYTHON_IN_VENV = "Scripts/python.exe" if os.name == "nt" else "bin/python"
PYTHON = str(VENV / _PYTHON_IN_VENV)

# Each of these extras of pyproject.toml includes those before it.
EXTRAS = ("", "test", "dev")
PYTHON_ALONE = "not slow and not browser"
IN_PARALLEL = ("--numprocesses=auto", "--maxprocesses=4")
BY_GROUP = (*IN_PARALLEL, "--dist=loadgroup")
THOROUGH_SHARE = 0.1
BUILD_SITE = (PYTHON, "-m", "zensical", "build", "--strict", "--clean")

DEBIAN_PACKAGES = {
    "chromium": "chromium",
    "git": "git",
    "java": "default-jre-headless",
    "nginx": "nginx",
    "node": "nodejs",
    "npm": "npm",
    "WebKitWebDriver": "webkit2gtk-driver",
    "Xvfb": "xvfb",
}


def call(*command: str) -> int:
    print(f"$ {shlex.join(command)}", file=sys.stderr, flush=True)
    return subprocess.call(command, cwd=ROOT)


def set_up(*command: str) -> None:
    """Its output goes to stderr, so that a first `run evaluate --json` still prints only JSON."""
    print(f"Setting up: {shlex.join(command)}", file=sys.stderr, flush=True)
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit("That step failed, for the reason above. Mend it and run the task again.")


def apt_install(*packages: str) -> None:
    names = " ".join(packages)
    if not shutil.which("apt-get"):
        sys.exit(
            f"This task needs what Debian calls: {names}. There is no apt here, so install "
            "the same with your package manager, put it on PATH and run the task again."
        )
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo and not shutil.which("sudo"):
        sys.exit(f"There is no sudo here. Run this as root, then try again: apt install {names}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    # One unreachable source fails the update, though the others may hold all that we need.
    subprocess.call([*apt, "update"], stdout=sys.stderr)
    set_up(*apt, "install", "--yes", "--no-install-recommends", *packages)


def need_programs(*programs: str) -> None:
    # Debian puts nginx in a folder that is only on root's PATH.
    os.environ["PATH"] = os.environ.get("PATH", os.defpath) + os.pathsep + "/usr/sbin"
    if missing := [DEBIAN_PACKAGES[each] for each in programs if not shutil.which(each)]:
        apt_install(*missing)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def holds(stamp: Path, text: str) -> bool:
    return stamp.is_file() and stamp.read_text() == text


def need_project(extra: str = "") -> None:
    config = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    # An editable install records the checkout's path, so a move calls for a new one.
    wanted = digest(
        ROOT, (ROOT / "requirements.txt").read_bytes(), config["project"], config["tool"]["hatch"]
    )
    stamps = [VENV / f"installed-{each or 'app'}" for each in EXTRAS[: EXTRAS.index(extra) + 1]]
    if Path(PYTHON).exists() and holds(stamps[-1], wanted):
        return
    has_pip = Path(PYTHON).exists() and not subprocess.call(
        [PYTHON, "-c", "import pip"], stderr=subprocess.DEVNULL
    )
    if not has_pip:
        if not find_spec("ensurepip"):
            apt_install(f"python3.{sys.version_info.minor}-venv")
        set_up(sys.executable, "-m", "venv", str(VENV))
    install: tuple[str, ...] = (PYTHON, "-m", "pip", "install", "--quiet")
    if extra:
        # uv takes a fraction of pip's time over so many packages.
        set_up(*install, "uv")
        install = (PYTHON, "-m", "uv", "pip", "install", "--quiet", "--python", PYTHON)
    set_up(*install, "--editable", f".[{extra}]" if extra else ".")
    for stamp in stamps:
        stamp.write_text(wanted)


def need_node_packages() -> str:
    """Returns the path of npm."""
    need_programs("node", "npm")
    npm = shutil.which("npm") or "npm"
    wanted = digest(*((ROOT / name).read_bytes() for name in ("package.json", "package-lock.json")))
    stamp = ROOT / "node_modules" / ".installed"
    if not holds(stamp, wanted):
        set_up(npm, "ci", "--include=dev", "--no-audit", "--no-fund")
        stamp.write_text(wanted)
    return npm


def run(args: list[str]) -> int:
    need_project()
    # In the caller's folder, where FILE is. -P keeps a metrics.py there from hiding ours.
    command = [PYTHON, "-P", "-m", "cutline", *args]
    if os.name == "posix":
        os.execv(PYTHON, command)  # Signals then reach the server itself.
    return subprocess.call(command)


def need_lowest_versions() -> str:
    """A second environment, with each declared package at its floor. Returns its Python."""
    uv, python = (PYTHON, "-m", "uv", "--quiet"), str(LOWEST_VENV / _PYTHON_IN_VENV)
    set_up(*uv, "venv", "--clear", "--python", PYTHON, str(LOWEST_VENV))
    set_up(*uv, "pip", "install", "--python", python, "--resolution=lowest-direct", "-e", ".[test]")
    return python


def last_commits_tree() -> str:
    """A seed that changes with the code, and is the same wherever that code is tested."""
    command = ("git", "rev-parse", "--short", "HEAD^{tree}")
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.strip()


def test(args: list[str]) -> int:
    rest = [each for each in args if each not in ("--quick", "--lowest")]
    if rest != args:
        need_project("test")
        python = need_lowest_versions() if "--lowest" in args else PYTHON
        chosen = f"{PYTHON_ALONE} and not sweep" if "--quick" in args else PYTHON_ALONE
        return call(python, "-m", "pytest", "-m", chosen, *BY_GROUP, *rest)
    need_project("dev")
    need_programs("chromium", "git", "java", "nginx", "WebKitWebDriver", "Xvfb")
    need_node_packages()
    pytest = (PYTHON, "-m", "pytest")
    if args not in ([], ["--all"]):
        return call(*pytest, *args)
    drawn = () if args else (f"--share={THOROUGH_SHARE}", f"--seed={last_commits_tree()}")
    statuses = [
        call(*pytest, "-m", "not browser", *BY_GROUP, *drawn),
        call(*pytest, "-m", "browser", *IN_PARALLEL, *drawn),
        call(*BUILD_SITE),
    ]
    return int(any(statuses))


def lint(args: list[str]) -> int:
    if args:
        sys.exit("lint takes no arguments: it checks the whole project.")
    need_project("dev")
    npm = need_node_packages()
    checks = {
        "ruff check": (PYTHON, "-m", "ruff", "check"),
        "ruff format": (PYTHON, "-m", "ruff", "format", "--check"),
        "mypy": (PYTHON, "-m", "mypy"),
        "layers": (str(Path(PYTHON).with_name("lint-imports")), "--no-cache", "--no-logo"),
        "biome": (npm, "run", "--silent", "lint"),
        "tsc": (npm, "run", "--silent", "types"),
    }
    failed = [name for name, command in checks.items() if call(*command)]
    print(f"Failed: {', '.join(failed)}." if failed else "Every check passed.")
    return int(bool(failed))


def docs(args: list[str]) -> int:
    if set(args) - {"--pictures", "--serve"}:
        sys.exit("docs takes only --pictures and --serve.")
    need_project("dev")
    steps: list[tuple[str, ...]] = [(PYTHON, "-m", "manual")]
    if "--pictures" in args:
        need_programs("chromium")
        steps.append((PYTHON, "-m", "manual.pictures"))
    steps.append((PYTHON, "-m", "zensical", "serve") if "--serve" in args else BUILD_SITE)
    return int(any(call(*step) for step in steps))


def bench(args: list[str]) -> int:
    need_project("dev")
    need_programs("chromium", "java")
    return call(PYTHON, "-m", "benchmarks", *args)


def main(args: list[str]) -> int:
    tasks = {task.__name__: task for task in (run, test, lint, docs, bench)}
    if not args or args[0] not in tasks:
        print(__doc__, end="")
        return 0 if args in (["-h"], ["--help"]) else 2
    try:
        return tasks[args[0]](args[1:])
    except KeyboardInterrupt:
        return 130
    except SystemExit as stop:
        # Not 1, which `run evaluate` keeps for a broken limit.
        print(stop.code, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
