"""The flags that mean the same in every command, and reading their values."""

from typing import Annotated

import typer

import affray
from affray.cli import completion

Scenario = Annotated[
    str,
    typer.Argument(
        metavar="SCENARIO",
        help="A scenario file, or a name from `affray list`.",
        autocompletion=completion.scenarios,
    ),
]
Scenarios = Annotated[
    list[str],
    typer.Argument(
        metavar="SCENARIO...",
        help="Files, or names from `affray list`.",
        autocompletion=completion.scenarios,
    ),
]
Source = Annotated[
    str,
    typer.Argument(
        metavar="SOURCE",
        help="A system, a bestiary file or a scenario.",
        autocompletion=completion.sources,
    ),
]
RunFolder = Annotated[str, typer.Argument(metavar="RUN", help="A run folder.")]
System = Annotated[
    str,
    typer.Argument(
        metavar="SYSTEM", help="A system from `affray list`.", autocompletion=completion.systems
    ),
]
Overrides = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="PATH=VALUE",
        help="Change the scenario, e.g. sides.red.units.guard.count=3.",
    ),
]
Agents = Annotated[
    list[str] | None,
    typer.Option("--agent", metavar="SIDE=AGENT", help="Who plays a side, or a SIDE.UNIT."),
]
Seed = Annotated[
    int | None, typer.Option(help="The same seed gives the same battles. Drawn if not given.")
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", help="Processes to use. One for each core if not given."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")]
Precision = Annotated[
    float | None,
    typer.Option(
        metavar="POINTS",
        help="Play until each side's interval is within so many percentage points.",
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on a Dask cluster: tcp://host:8786.")
]
WithReport = Annotated[bool, typer.Option("--report", help="Write its report.html too.")]


def pairs(flag: str, form: str, written: list[str] | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in written or ():
        name, equals, value = text.partition("=")
        if not equals:
            raise affray.InputError(f"{flag}: write {form}, not {text!r}")
        name = name.strip()
        if found.setdefault(name, value).strip() != value.strip():
            raise affray.InputError(
                f"{flag}: {name} is given twice, as {found[name]!r} and as {value!r}; keep one"
            )
    return found


def read_agents(written: list[str] | None) -> dict[str, str]:
    return pairs("--agent", "SIDE=AGENT", written)


def read_overrides(written: list[str] | None, flag: str = "--set") -> dict[str, object]:
    from affray.scenarios.overrides import parse_value

    return {path: parse_value(text) for path, text in pairs(flag, "PATH=VALUE", written).items()}
