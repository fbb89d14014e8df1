"""The commands that run, replay and look things up."""

from typing import Annotated

import typer

import affray
from affray.cli.options import (
    Agents,
    AsJson,
    Jobs,
    Log,
    Out,
    Overrides,
    Overwrite,
    Precision,
    Resume,
    RunFolder,
    Scenario,
    Scenarios,
    Scheduler,
    Seed,
    System,
    WithReport,
    read_agents,
    read_overrides,
)
from affray.cli.output import (
    MISSED_EXPECTATION,
    reporting_errors,
    show,
    show_result,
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
    scheduler: Scheduler = None,
    out: Out = None,
    overwrite: Overwrite = False,
    resume: Resume = False,
    overrides: Overrides = None,
    agents: Agents = None,
    log: Annotated[
        str,
        typer.Option(
            metavar="summary|events|decisions",
            help="Keep the events of the first battles, or of all; or add every decision.",
        ),
    ] = "summary",
    with_report: WithReport = False,
    as_json: AsJson = False,
) -> None:
    """Play many battles, print the odds, and keep them as Parquet."""
    with reporting_errors(as_json=as_json):
        result = affray.run(
            scenario,
            battles,
            precision=precision,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            out=out,
            overwrite=overwrite,
            resume=resume,
            overrides=read_overrides(overrides),
            agents=read_agents(agents),
            log=log,
            progress=True,
        )
    show_result(result, as_json, with_report)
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
    scheduler: Scheduler = None,
    out: Out = None,
    overwrite: Overwrite = False,
    resume: Resume = False,
    overrides: Overrides = None,
    log: Log = "summary",
    with_report: WithReport = False,
    as_json: AsJson = False,
) -> None:
    """Play agents against each other in both seats, and rate them."""
    from affray.scenarios.overrides import split_list

    with reporting_errors(as_json=as_json):
        result = affray.tournament(
            scenarios,
            split_list(agents),
            battles,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            out=out,
            overwrite=overwrite,
            resume=resume,
            overrides=read_overrides(overrides),
            log=log,
            progress=True,
        )
    show_result(result, as_json, with_report)


def check(
    scenario: Scenario,
    overrides: Overrides = None,
    agents: Agents = None,
    is_drawn: Annotated[
        bool, typer.Option("--show", help="Draw the board and where units start.")
    ] = False,
) -> None:
    """Find the mistakes in a scenario or a bestiary, without playing it."""
    with reporting_errors():
        result = affray.check(
            scenario,
            overrides=read_overrides(overrides),
            agents=read_agents(agents),
            show=is_drawn,
        )
    show(result)


def list_bundled() -> None:
    """Show the bundled scenarios and creatures, the rule systems and the agents."""
    with reporting_errors():
        result = affray.list_bundled()
    show(result)


def list_rules(
    system: System,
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
    html: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write a page that plays it instead.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each agent's options, and how it scored them.")
    ] = False,
) -> None:
    """Tell one battle of a run, roll by roll, or make a page that plays it."""
    with reporting_errors():
        result = affray.replay(run, battle, variant=variant, html=html, explain=explain)
    if html is None:
        print(result)
        return
    for note in result.notes:
        tell(f"Note: {note}")
    print(f"Battle {result.battle} plays in {html}")


def report(
    run: RunFolder,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="report.html in the folder if not given.")
    ] = None,
) -> None:
    """Write one HTML file with the charts of a run, a study or a training."""
    with reporting_errors():
        result = affray.report(run, out)
    print(f"The report is {result.path}")
