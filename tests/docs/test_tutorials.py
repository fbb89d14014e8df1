"""The tutorials work from top to bottom, with fewer battles."""

import re
import shlex
from pathlib import Path

import pytest
from engines import slow
from paths import ROOT
from typer.testing import CliRunner

from affray.cli import app

TUTORIALS = ROOT / "docs" / "tutorials"


def follow(page, battles):
    """What its commands print."""
    printed = []
    for language, block in re.findall(
        r"```(\w+)\n(.*?)```", (TUTORIALS / page).read_text("utf-8"), re.S
    ):
        if language == "python":
            exec(block, {})
        elif language != "sh":
            name, content = block.removeprefix("# ").split("\n", 1)
            Path(name).write_text(content, "utf-8")
        for line in block.splitlines() if language == "sh" else ():
            line = re.sub(r"-n \d+", f"-n {battles} -j1", line)
            line = re.sub(r"--minutes \d+", "--iterations 1 --batch 16 -j1", line)
            result = CliRunner().invoke(app, shlex.split(line)[1:])
            assert (result.exit_code, "Warning" in result.stderr) == (0, False), result.output
            printed.append(result.stdout)
    return printed


@pytest.mark.parametrize(
    ("page", "said"), [("game-master.md", "75.0%"), ("researcher.md", "Rating")]
)
@slow
def test_a_tutorial(page, said):
    assert said in "".join(follow(page, 4))


@slow
def test_the_designer_s_flaw_is_found_and_mended(capsys):
    before, after = follow("designer.md", 20)
    assert ["useless ability." in each for each in (before, after)] == [True, False]
    assert "mud mend" in capsys.readouterr().out
