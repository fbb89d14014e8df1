"""Writes the manual's pages of commands and of Python names, from the code itself.

usage: write_reference.py
A test fails while either page is out of date.
"""

import dataclasses
import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import typer

import affray
from affray.cli import app

REFERENCE = Path(__file__).parents[1] / "docs" / "reference"
_NOTICE = "<!-- scripts/write_reference.py writes this page. Change the code, and run that. -->"
_WIDTH = 88
_GUIDES = {
    "balance": "../guides/balance.md",
    "check": "output.md",
    "compare": "../guides/balance.md",
    "generate": "../guides/generate.md",
    "import": "../guides/importing.md",
    "rate": "../guides/rate.md",
    "replay": "../guides/reports.md",
    "report": "../guides/reports.md",
    "run": "output.md",
    "show": "output.md",
    "stress": "../guides/stress.md",
    "suggest": "../guides/suggest.md",
    "sweep": "../guides/balance.md",
    "tournament": "../guides/tournaments.md",
    "train": "../guides/training.md",
}


def commands_page() -> str:
    group: Any = typer.main.get_command(app)
    lines = [_NOTICE, "", "# Commands", ""]
    lines += [
        "Each command prints its own part of this page with `--help`.",
        "These flags go in place of a command:",
        "",
    ]
    lines += _flags(group)
    for name, command in group.commands.items():
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        usage = [
            each.metavar if each.required else f"[{each.metavar.strip('[]')}]" for each in arguments
        ]
        lines += [f"## affray {name}", "", f"`{' '.join(['affray', name, *usage])}`", ""]
        guide = f" See [the manual's page on it]({_GUIDES[name]})." if name in _GUIDES else ""
        lines += [_prose(command.help) + guide, "", *_flags(command)]
    return "\n".join(lines)


def _flags(command: Any) -> Iterator[str]:
    yield from ("| Argument or flag | Meaning |", "|---|---|")
    for each in command.params:
        is_an_argument = each.param_type_name == "argument"
        names = [] if is_an_argument else [", ".join(sorted(each.opts, key=len))]
        if not getattr(each, "is_flag", False):
            names.append(each.metavar or each.name.upper())
        has_a_default = each.default not in (None, False, "") and not each.required
        notes = [_prose(each.help or ""), "Required." * (each.required and not is_an_argument)]
        notes += [f"By default `{each.default}`."] * has_a_default + ["Repeatable."] * each.multiple
        cells = (f"`{' '.join(names)}`", " ".join(filter(None, notes)))
        yield "| {} | {} |".format(*(cell.replace("|", "\\|") for cell in cells))
    yield ""


def python_page() -> str:
    lines = [_NOTICE, "", "# Python API", ""]
    lines += [
        "These are the names of the package `affray`.",
        "Most functions are [commands](commands.md) too, with the same meaning for each argument.",
        "[Results and errors](output.md#from-python) describes what they have in common, and",
        "[the homebrew guide](../guides/homebrew.md) covers the package's two public modules.",
        "",
    ]
    things = {name: getattr(affray, name) for name in affray.__all__}
    lines += ["## Functions", ""]
    for name, thing in things.items():
        if inspect.isfunction(thing):
            lines += [f"### affray.{name}", "", "```python", _call(name, thing), "```", ""]
            lines += [_prose(inspect.getdoc(thing) or ""), ""]
    lines += ["## Classes", ""]
    for name, thing in things.items():
        if inspect.isclass(thing):
            lines += [f"### affray.{name}", "", *_class(thing)]
    return "\n".join(lines)


def _call(name: str, function: Any) -> str:
    """A signature without its types, which `affray` ships for editors."""
    signature = inspect.signature(function)
    bare = [
        each.replace(annotation=each.empty)
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    text = f"{name}{inspect.Signature(bare)}"
    if len(text) <= _WIDTH:
        return text
    lines = ["   "]
    for part in str(inspect.Signature(bare))[1:-1].split(", "):
        lines += ["   "] * (len(lines[-1]) + len(part) + 2 > _WIDTH)
        lines[-1] += f" {part},"
    return "\n".join([f"{name}(", *lines, ")"])


def _class(kind: type) -> Iterator[str]:
    # A compiled class keeps no documentation, and only part of it is public.
    if kind.__module__.startswith("affray.sim.core"):
        yield from ("See [Your own agent](../guides/own-agent.md).", "")
        return
    yield from (_prose(inspect.getdoc(kind) or ""), "")
    own = [each for each in kind.__mro__ if each.__module__.startswith("affray")]
    members = {
        name: member for each in own[::-1] for name, member in vars(each).items() if name[0] != "_"
    }
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    names = [each.name for each in fields if each.name[0] != "_"]
    names += [
        name for name, each in members.items() if isinstance(each, property | cached_property)
    ]
    makers = [
        inspect.getsource(vars(each)["__init__"])
        for each in own[::-1]
        if "__init__" in vars(each) and not fields
    ]
    names = [*dict.fromkeys([*re.findall(r"self\.([a-z]\w*)(?::.*)? = ", "".join(makers)), *names])]
    if names:
        yield from (f"Attributes: {', '.join(f'`{name}`' for name in names)}.", "")
    methods = {name: each for name, each in members.items() if inspect.isfunction(each)}
    for name, method in methods.items():
        parts = f"- `{_call(name, method)}`", inspect.getdoc(method)
        yield " ".join(": ".join(filter(None, parts)).split())
    yield from [""] * bool(methods)


def _prose(text: str) -> str:
    """Paragraphs of one line each."""
    return "\n\n".join(" ".join(part.split()) for part in re.split(r"\n\s*\n", text))


PAGES = {"commands.md": commands_page, "python.md": python_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        (REFERENCE / name).write_text(page(), "utf-8", newline="\n")
