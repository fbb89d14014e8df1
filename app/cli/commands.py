"""The commands that run, replay and look things up."""

import json
from typing import Annotated, Any

import typer

import affray
from affray.cli import completion
from affray.cli.options import (
    Agents,
    AsJson,
    Overrides,
    Precision,
    RunFolder,
    Scenario,
    Source,
    read_agents,
    read_overrides,
)
from affray.cli.output import reporting_errors, show, tell


def run(
    scenario: Scenario,
    battles: Annotated[
        int | None,
        typer.Option(
            "--battles",
            "-n",
            help="How many: 10,000, 1,000 with --styles, or what --precision takes.",
        ),
    ] = None,
    precision: Precision = None,
    styles: Annotated[
        bool,
        typer.Option("--styles", help="Give the odds by how well the party and its foes play."),
    ] = False,
    expert: Annotated[
        str | None,
        typer.Option(
            metavar="AGENT",
            help="Who plays the expert style, such as bot.npz, if not search. Implies --styles.",
        ),
    ] = None,
    *,
    log: Annotated[
        str,
        typer.Option(
            metavar="summary|events|decisions",
            help="Keep the events of the first battles, or of all; or add every decision.",
        ),
    ] = "summary",
    **shared: Any,
) -> object:
    """Play many battles, print the odds, and keep them as Parquet."""
    return affray.run(
        scenario, battles, precision=precision, styles=styles, expert=expert, log=log, **shared
    )


def check(
    scenario: Scenario,
    overrides: Overrides = None,
    agents: Agents = None,
    is_drawn: Annotated[
        bool, typer.Option("--show", help="Draw the board and where units start.")
    ] = False,
    picture: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Write the board as a PNG, over the map's own image."),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the file in --picture.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Find the mistakes in a scenario, a bestiary or a map, without playing it."""
    with reporting_errors():
        result = affray.check(
            scenario,
            overrides=read_overrides(overrides),
            agents=read_agents(agents),
            show=is_drawn,
            picture=picture,
            overwrite=overwrite,
        )
    if as_json:
        print(json.dumps(result.summary, indent=2))
    else:
        show(result)


def show_cards(
    source: Source,
    creatures: Annotated[
        list[str], typer.Argument(metavar="CREATURE...", help="Names of creatures in it.")
    ],
    overrides: Overrides = None,
    as_json: AsJson = False,
) -> None:
    """Show creatures' numbers, where each came from, and the odds of their attacks."""
    with reporting_errors():
        result = affray.show(source, creatures, overrides=read_overrides(overrides))
    if as_json:
        print(json.dumps(result.summary, indent=2))
    else:
        show(result)


def list_bundled() -> None:
    """Show the bundled scenarios and creatures, the rule systems and the agents."""
    with reporting_errors():
        result = affray.list_bundled()
    show(result)


def list_rules(
    system: Annotated[
        str,
        typer.Argument(
            metavar="SYSTEM",
            help="A system from `affray list`.",
            autocompletion=completion.systems_and_editions,
        ),
    ],
) -> None:
    """Show a system's rules with the book's sections, and its rulings with their switches."""
    with reporting_errors():
        result = affray.list_rules(system)
    show(result)


def replay(
    run: RunFolder,
    battle: Annotated[
        str, typer.Option(metavar="K", help="A number from 0, typical, closest, upset or longest.")
    ] = "0",
    variant: Annotated[
        int | None, typer.Option(help="Of a study, from 0. By default the one its report features.")
    ] = None,
    style: Annotated[
        str | None,
        typer.Option(
            help="Of a run with --styles: the party is careless, ordinary, careful or expert."
        ),
    ] = None,
    foe_style: Annotated[
        str | None, typer.Option(help="Likewise: the foes are careless, ordinary or careful.")
    ] = None,
    html: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write a page that plays it instead.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each agent's options, and how it scored them.")
    ] = False,
) -> None:
    """Tell one battle of a run, roll by roll, or make a page that plays it."""
    with reporting_errors():
        result = affray.replay(
            run,
            battle,
            variant=variant,
            style=style,
            foe_style=foe_style,
            html=html,
            explain=explain,
        )
    if html is None:
        print(result)
        return
    for note in result.notes:
        tell(f"Note: {note}")
    print(f"Battle {result.battle} plays in {html}")
