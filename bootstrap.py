"""Sets Affray up in a virtual environment inside this folder, then runs it. Needs only Python.

python3 bootstrap.py run rhod-toll-bridge   any `affray` command, on the compiled engine (.venv)
python3 bootstrap.py test [PYTEST ARGS]     the tests, on the source as it is (.venv-dev)
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent
SOURCE_FOLDERS = ("agents", "app", "results", "rules", "scenarios", "sim")
SOURCES = (".py", ".toml", ".h", ".html", ".css", ".js")
BUILD_FILES = (ROOT / "pyproject.toml", ROOT / "setup.py")
SECONDS_OF_SILENCE = 15
UNZIPPED = "--config-settings=--build-option=--compression=stored"  # it is unpacked at once


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def program(environment: Path, name: str) -> str:
    return str(environment / ("Scripts" if os.name == "nt" else "bin") / name)


def fingerprint(with_contents: bool) -> str:
    """Changes whenever the install would: with the sources' names, or with their text too."""
    digest = hashlib.sha256(f"{ROOT} {os.environ.get('AFFRAY_COMPILE')}".encode())
    sources = [path for name in SOURCE_FOLDERS for path in sorted((ROOT / name).rglob("*"))]
    for path in [*BUILD_FILES, *(path for path in sources if path.suffix in SOURCES)]:
        digest.update(path.relative_to(ROOT).as_posix().encode())
        if with_contents or path in BUILD_FILES:
            digest.update(path.read_bytes())
    return digest.hexdigest()


def create(environment: Path) -> list[str]:
    """Make the environment if need be, and return the command that runs pip on it."""
    python = program(environment, "python")
    quiet = subprocess.DEVNULL
    if shutil.which(python) is None:
        make = [sys.executable, "-m", "venv", "--clear", str(environment)]
        # Debian's Python cannot put pip in an environment unless python3-venv is installed.
        if subprocess.call(make, stdout=quiet, stderr=quiet):
            subprocess.check_call([*make, "--without-pip"])
    for pip in ([python, "-m", "pip"], [sys.executable, "-m", "pip", "--python", python]):
        if subprocess.call([*pip, "--version"], stdout=quiet, stderr=quiet) == 0:
            return pip
    shutil.rmtree(environment)
    sys.exit("This Python has no pip. Install it (on Debian and Ubuntu: python3-venv), and retry.")


def wait_for(process: "subprocess.Popen[bytes]", doing: str, start: float) -> None:
    """Wait for pip, which is silent, and say now and then what it is doing."""
    while True:
        try:
            if process.wait(SECONDS_OF_SILENCE):
                sys.exit("The install failed; pip's reasons are above.")
            return
        except subprocess.TimeoutExpired:
            say(f"  {doing} ({time.monotonic() - start:.0f} s so far)")


def started(pip: list[str], *arguments: str) -> "subprocess.Popen[bytes]":
    quiet = ["--quiet", "--disable-pip-version-check"]
    return subprocess.Popen([*pip, *arguments, *quiet], cwd=ROOT, stdout=sys.stderr)


def install_compiled(pip: list[str]) -> None:
    """Fetch the libraries while the engine compiles, since much of each takes only one core."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        say("Compiling the engine, and installing the libraries that it needs. This is done once.")
        # Python compiles the few modules that are imported in less time than pip takes for all.
        with (
            started(pip, "wheel", "--no-deps", UNZIPPED, "--wheel-dir", folder, ".") as building,
            started(pip, "install", "--no-compile", *project["dependencies"]) as fetching,
        ):
            wait_for(fetching, "installing the libraries, and compiling", start)
            wait_for(building, "compiling", start)
        wheel = str(next(Path(folder).glob("*.whl")))
        installing = started(
            pip, "install", "--no-compile", "--no-deps", "--force-reinstall", wheel
        )
        wait_for(installing, "installing the engine", start)
    say(f"Ready, after {time.monotonic() - start:.0f} s.")


def install_editable(pip: list[str]) -> None:
    editable = ["--editable", ".[test,lint,docs]", "--config-settings", "editable_mode=strict"]
    wait_for(started(pip, "install", *editable), "installing", time.monotonic())


def set_up(environment: Path, wanted: str, install: Callable[[list[str]], None]) -> None:
    stamp = environment / "installed"
    is_current = stamp.is_file() and stamp.read_text() == wanted
    if not (is_current and shutil.which(program(environment, "python"))):
        say(f"Setting up {environment.name}.")
        install(create(environment))
        stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Affray needs Python 3.11 or later.")
    if not arguments:
        say(__doc__)
        return 2
    if arguments[0] == "test":
        environment = ROOT / ".venv-dev"
        # The install links to the sources from under build/, so it goes with that folder.
        if not any((ROOT / "build").glob("__editable__*")):
            (environment / "installed").unlink(missing_ok=True)
        set_up(environment, fingerprint(False), install_editable)
        pytest = [program(environment, "pytest"), "--numprocesses=auto", *arguments[1:]]
        return subprocess.call(pytest, cwd=ROOT)
    environment = ROOT / ".venv"
    set_up(environment, fingerprint(True), install_compiled)
    # The install left bytecode to the first import, and without it every start is a second slower.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    return subprocess.call([program(environment, "affray"), *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
