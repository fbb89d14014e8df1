"""Following a page of the manual from top to bottom, as a reader would.

A block whose first line is `# NAME.EXT` or `<!-- NAME.EXT -->` is a file to save. An `sh` block is
run, and a `python` block too. A `text` block holds lines that the block before it prints, with
`...` for those that are left out.

The tests play few battles. With AFFRAY_FULL_EXAMPLES=1 they play what the page says, and check
its `text` blocks.
"""

import io
import os
import re
import shlex
from contextlib import redirect_stdout
from pathlib import Path

from paths import ROOT
from typer.testing import CliRunner

from affray.cli import app

IS_FULL = "AFFRAY_FULL_EXAMPLES" in os.environ
_FILE = re.compile(r"(?:# |<!-- )([\w./-]+\.\w+)(?: -->)?\n")
_BATTLES = re.compile(r"-n \d+")


def blocks_of(page):
    """The language and the text of each fenced block of a page, which is named from docs/."""
    return re.findall(
        r"^```(\w*)\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.S | re.M
    )


def follow(page, battles=None, skip=()):
    """Follow a page, and return what each of its commands and programs printed.

    `battles` takes the place of any `-n`, and None plays the page as it is written. Commands and
    programs that hold any text in `skip` are not run, nor are commands other than `affray`.
    """
    is_full = IS_FULL or battles is None
    printed, latest = [], []
    for language, block in blocks_of(page):
        if file := _FILE.match(block):
            Path(file[1]).parent.mkdir(exist_ok=True)
            Path(file[1]).write_text(block[file.end() :], "utf-8")
        elif language == "python":
            latest = [] if any(text in block for text in skip) else [_run_program(block)]
            printed += latest
        elif language == "sh":
            lines = [
                each
                for each in block.replace("\\\n", "").splitlines()
                if each.startswith("affray ")
            ]
            kept = [line for line in lines if not any(text in line for text in skip)]
            latest = [_run_command(line if is_full else _small(line, battles)) for line in kept]
            printed += latest
        elif language == "text" and is_full and latest:
            assert_shown(block, "".join(latest))
    return printed


def assert_shown(excerpt, output):
    """Lines may be wrapped differently, so only their words are compared."""
    words = " ".join(output.split())
    parts = [" ".join(part.split()) for part in re.split(r"^ *\.\.\.$", excerpt, flags=re.M)]
    assert [part for part in parts if part not in words] == [], output


def _small(line, battles):
    line = _BATTLES.sub(f"-n {battles} -j1", line)
    return re.sub(r"--minutes \d+", "--iterations 1 --batch 16 -j1", line)


def _run_command(line):
    result = CliRunner().invoke(app, shlex.split(line, comments=True)[1:])
    assert (result.exit_code, "Warning" in result.stderr) == (0, False), (line, result.output)
    return result.stdout


def _run_program(text):
    with redirect_stdout(io.StringIO()) as output:
        exec(text, {"__name__": "__main__"})
    return output.getvalue()
