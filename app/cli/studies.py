"""The commands that play many variants of a scenario. `run_command` adds their shared flags."""

import re
from typing import Annotated, Any

import typer

import affray
from affray.cli import completion
from affray.cli.options import Precision, Scenario, Scenarios, pairs, read_overrides

Vary = Annotated[
    list[str],
    typer.Option(metavar="PATH=VALUES", help="A path, and its values: 1..8, 0..1:0.25 or 1d6,1d8."),
]
Figure = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="What to judge by: SIDE, SIDE.wipe, rounds and so on."),
]
Targets = Annotated[
    list[str] | None,
    typer.Option(
        "--target",
        metavar="[FIGURE=]VALUE",
        help="A value or a range: party=85% or rounds=4..5. May be repeated.",
    ),
]


def sweep(
    scenario: Scenario,
    vary: Vary,
    battles: Annotated[
        int | None,
        typer.Option("--battles", "-n", help="For each variant: 1,000, or what --precision takes."),
    ] = None,
    precision: Precision = None,
    figure: Figure = None,
    **shared: Any,
) -> object:
    """Give the odds for every combination of some values."""
    axes = _read_vary(vary)
    return affray.sweep(scenario, axes, battles, precision=precision, figure=figure, **shared)


def balance(
    scenario: Scenario,
    vary: Vary,
    target: Targets = None,
    battles: Annotated[
        int, typer.Option("--battles", "-n", help="For each answer; other values get fewer.")
    ] = 500,
    write: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write the tuned scenario to this file.")
    ] = None,
    **shared: Any,
) -> object:
    """Find the values that bring a win rate, or other figures, to their targets."""
    axes, wanted = _read_vary(vary), read_targets(target)
    return affray.balance(scenario, axes, wanted, battles, write=write, **shared)


def compare(
    a: Annotated[
        str,
        typer.Argument(
            metavar="A",
            help="A file, or a name from `affray list`.",
            autocompletion=completion.scenarios,
        ),
    ],
    b: Annotated[
        str | None,
        typer.Argument(
            metavar="[B]", help="Another. A if not given.", autocompletion=completion.scenarios
        ),
    ] = None,
    overrides_a: Annotated[
        list[str] | None, typer.Option("--set-a", metavar="PATH=VALUE", help="Change A alone.")
    ] = None,
    overrides_b: Annotated[
        list[str] | None, typer.Option("--set-b", metavar="PATH=VALUE", help="Change B alone.")
    ] = None,
    battles: Annotated[
        int | None,
        typer.Option("--battles", "-n", help="For each: 5,000, or what --precision takes."),
    ] = None,
    precision: Precision = None,
    figure: Figure = None,
    **shared: Any,
) -> object:
    """Play two scenarios, or two versions of one, and say whether they really differ."""
    return affray.compare(
        a,
        b,
        battles,
        overrides_a=read_overrides(overrides_a, "--set-a"),
        overrides_b=read_overrides(overrides_b, "--set-b"),
        precision=precision,
        figure=figure,
        **shared,
    )


def tournament(
    scenarios: Scenarios,
    agents: Annotated[str, typer.Option(metavar="A,B", help="Two or more agents.")],
    battles: Annotated[
        int, typer.Option("--battles", "-n", help="For each pair of agents in each scenario.")
    ] = 1000,
    **shared: Any,
) -> object:
    """Play agents against each other in both seats, and rate them."""
    from affray.scenarios.overrides import split_list

    return affray.tournament(scenarios, split_list(agents), battles, **shared)


def _read_vary(written: list[str]) -> dict[str, str]:
    if len({text.partition("=")[0].strip() for text in written}) < len(written):
        raise affray.InputError("--vary: a path is given twice; list its values once, as in 1..3,8")
    return pairs("--vary", "PATH=VALUES", written)


def read_targets(written: list[str] | None) -> dict[str | None, str] | None:
    """Each target's text by its figure, which is None where it is left out."""
    found: dict[str | None, str] = {}
    for text in written or ():
        figure, _, wanted = text.rpartition("=")
        if re.search(r"=[\d\s.%-]+[,;\s]", figure):
            raise affray.InputError(f"--target: {text!r} is several; give each its own --target")
        if (name := figure.strip() or None) in found:
            raise affray.InputError(
                f"--target: {name or 'the party'} has two targets; keep one, or write LOW..HIGH"
            )
        found[name] = wanted
    return found or None
