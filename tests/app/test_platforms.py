"""What Windows and macOS do differently, imitated on whatever runs the tests."""

import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from duels import DUEL, GHOUL_HP, call
from pyarrow import fs

import affray
from affray.results import shell, storage
from affray.sim.spec import plugins

SCRIPT = """
import multiprocessing, sys
import affray

multiprocessing.set_start_method(sys.argv[1], force=True)
print("started")

def last(options):
    return options[-1]

class Mine(affray.Agent):
    def choose(self, decision):
        return last(decision.options())

affray.register(Mine)
for agent in (Mine(), "mine"):
    run = affray.run(sys.argv[2], 600, agents={"red": agent}, overrides={"max_rounds": 1}, jobs=2)
    print(run.summary["battles"], len(run._folder.parts("battles")) > 1)
"""


@pytest.mark.parametrize(
    ("word", "written"),
    [
        (r"C:\runs\first", r"C:\runs\first"),
        (r"my runs\first", r'"my runs\first"'),
        ("red=brute(skill=0.5)", '"red=brute(skill=0.5)"'),
        ("basic,random", '"basic,random"'),
        ("D&D", '"D&D"'),
        ('name="Bob"', '"name=""Bob"""'),
        ("my runs\\", '"my runs\\\\"'),
        ("", '""'),
    ],
)
def test_a_word_is_quoted_for_the_shells_of_windows(monkeypatch, word, written):
    monkeypatch.setattr(shell, "_IS_WINDOWS", True)
    assert shell.shell_line(["affray", word]) == f"affray {written}"


def test_printed_and_stored_commands_have_no_single_quotes_on_windows(monkeypatch):
    monkeypatch.setattr(shell, "_IS_WINDOWS", True)
    printed = call("run", "-n 2 -j 1 --out 'my run' --agent 'red=brute(skill=0.5)'").stdout
    assert 'replay "my run" --battle typical' in printed
    assert '"red=brute(skill=0.5)"' in json.loads(Path("my run/run.json").read_bytes())["command"]


@pytest.mark.parametrize(
    ("chosen", "line"), [({}, "\u2500" * 9), ({"PYTHONIOENCODING": "cp1252"}, r"\u2500" * 9)]
)
def test_a_pipe_gets_utf_8_whatever_the_locale_unless_another_encoding_is_chosen(chosen, line):
    narrow = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command = [sys.executable, "-m", "affray", "rules", "shroud"]
    assert line in subprocess.check_output(command, env=os.environ | narrow | chosen).decode()


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_script_needs_no_main_guard_however_workers_start(method):
    Path("script.py").write_text(SCRIPT)
    printed = subprocess.check_output([sys.executable, "script.py", method, DUEL], text=True)
    assert printed.splitlines() == ["started", "600 True", "600 True"]


class Scanned:
    """A disk on which each file is in use for the first tries to move or delete it."""

    def __init__(self, refusals):
        self.refusals, self.tries = refusals, 0

    def __getattr__(self, name):
        if name not in ("move", "delete_file"):
            return getattr(fs.LocalFileSystem(), name)

        def change(*paths):
            self.tries += 1
            if self.tries % (self.refusals + 1):
                raise PermissionError(13, "in use by another process")
            getattr(fs.LocalFileSystem(), name)(*paths)

        return change


def test_a_file_in_use_is_waited_for_but_not_for_ever(monkeypatch):
    monkeypatch.setattr(storage, "_PAUSES", (0, 0))
    folder = storage.Storage(".")
    folder._system = Scanned(2)
    folder.write({"kept": b"1", "gone": b"2"})
    folder.delete("gone")
    assert os.listdir() == ["kept"]
    folder._system = Scanned(3)
    with pytest.raises(PermissionError):
        folder.delete("kept")


def test_a_policy_s_drive_is_not_trusted_as_a_module():
    with pytest.raises(affray.InputError, match="`affray train` wrote"):
        affray.check(DUEL, agents={"red": r"C:\bots\bot.npz"})
    assert plugins.state() == ([], [])


def balance(scenario, write, **settings):
    vary = {GHOUL_HP: "5..6"}
    return affray.balance(scenario, vary, battles=8, write=write, seed=1, jobs=1, **settings)


def test_a_tuned_scenario_on_another_drive_names_its_files_in_full(monkeypatch):
    def across_drives(*_):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    Path("beasts.toml").write_text('system = "shroud"')
    Path("duel.toml").write_text(f'include = ["beasts.toml"]\n{Path(DUEL).read_text()}')
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", across_drives)
        balance("duel.toml", "far/tuned.toml")
    included = tomllib.loads(Path("far/tuned.toml").read_text())["include"]
    assert included == [Path("beasts.toml").resolve().as_posix()]


def test_a_scenario_is_not_replaced_under_a_name_that_differs_in_case():
    shutil.copy(DUEL, "duel.toml")
    if not Path("Duel.toml").exists():
        os.link("duel.toml", "Duel.toml")
    with pytest.raises(affray.InputError, match="is the scenario itself"):
        balance("duel.toml", "Duel.toml", overwrite=True)
