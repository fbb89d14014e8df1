"""The commands that run, replay and look things up."""

import json
from typing import Annotated

import typer

import affray
from affray.cli.options import (
    Agents,
    AsJson,
    Jobs,
    Out,
    Overrides,
    Overwrite,
    Precision,
    Scenario,
    Scenarios,
    Seed,
    System,
    read_agents,
    read_overrides,
)
from affray.cli.output import (
    MISSED_EXPECTATION,
    UNFINISHED,
    reporting_errors,
    show,
    show_stored,
    tell,
)


def run(
    scenario: Scenario,
    battles: Annotated[
        int | None,
        typer.Option("--battles", "-n", help="How many: 10,000, or what --precision takes."),
    ] = None,
    precision: Precision = None,
    seed: Seed = None,
    jobs: Jobs = None,
    out: Out = None,
    overwrite: Overwrite = False,
    overrides: Overrides = None,
    agents: Agents = None,
    log: Annotated[
        str,
        typer.Option(
            metavar="summary|events|decisions",
            help="Keep the events of the first battles, or of all; or add every decision.",
        ),
    ] = "summary",
    as_json: AsJson = False,
) -> None:
    """Play many battles, print the odds, and keep them as Parquet."""
    with reporting_errors(UNFINISHED):
        result = affray.run(
            scenario,
            battles,
            precision=precision,
            seed=seed,
            jobs=jobs,
            out=out,
            overwrite=overwrite,
            overrides=read_overrides(overrides),
            agents=read_agents(agents),
            log=log,
            progress=True,
        )
    show_stored(result, as_json)
    missed = [each for each in result.summary["expectations"] if each["verdict"] == "missed"]
    if missed:
        tell(f"Clearly not as expected: {', '.join(each['figure'] for each in missed)}")
        raise typer.Exit(MISSED_EXPECTATION)


def tournament(
    scenarios: Scenarios,
    agents: Annotated[str, typer.Option(metavar="A,B", help="Two or more agents.")],
    battles: Annotated[
        int, typer.Option("--battles", "-n", help="For each pair of agents in each scenario.")
    ] = 1000,
    seed: Seed = None,
    jobs: Jobs = None,
    overrides: Overrides = None,
    as_json: AsJson = False,
) -> None:
    """Play agents against each other in both seats, and rate them."""
    from affray.scenarios.overrides import split_list

    with reporting_errors():
        result = affray.tournament(
            scenarios,
            split_list(agents),
            battles,
            seed=seed,
            jobs=jobs,
            overrides=read_overrides(overrides),
            progress=True,
        )
    if as_json:
        print(json.dumps(result.summary, indent=2))
    else:
        show(result)


def check(scenario: Scenario, overrides: Overrides = None, agents: Agents = None) -> None:
    """Find the mistakes in a scenario, without playing it."""
    with reporting_errors():
        result = affray.check(
            scenario,
            overrides=read_overrides(overrides),
            agents=read_agents(agents),
        )
    show(result)


def list_bundled() -> None:
    """Show the bundled scenarios and creatures, the rule systems and the agents."""
    show(affray.list_bundled())


def new(system: System) -> None:
    """Print a commented scenario to start from."""
    with reporting_errors():
        text = affray.new(system)
    print(text, end="")


def list_rules(
    system: System,
) -> None:
    """Show a system's rules with the book's sections, and its rulings with their switches."""
    with reporting_errors():
        result = affray.list_rules(system)
    show(result)


def replay(
    run: Annotated[str, typer.Argument(metavar="RUN", help="A run folder.")],
    battle: Annotated[int, typer.Option(help="Which battle, counted from 0.")] = 0,
    variant: Annotated[int, typer.Option(help="Which variant of a study, counted from 0.")] = 0,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each agent's options, and how it scored them.")
    ] = False,
) -> None:
    """Tell one battle of a run, roll by roll."""
    with reporting_errors():
        result = affray.replay(run, battle, variant=variant, explain=explain)
    print(result)
