"""The command that trains a policy."""

import json
from typing import Annotated

import typer

import affray
from affray.cli import completion
from affray.cli.options import (
    AsJson,
    Jobs,
    Overrides,
    Scheduler,
    Seed,
    WithReport,
    read_overrides,
)
from affray.cli.output import offer_report, reporting_errors, show


def train(
    scenarios: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...",
            help="Scenarios, or systems or bestiary files to generate encounters from.",
            autocompletion=completion.sources,
        ),
    ],
    out: Annotated[str, typer.Option(metavar="FILE", help="The policy to write, such as bot.npz.")],
    side: Annotated[
        str | None, typer.Option(help="The side to learn. Each in turn if not given.")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(help="How long: 10, or what --iterations takes.")
    ] = None,
    iterations: Annotated[int | None, typer.Option(help="Stop after so many, in all.")] = None,
    imitate: Annotated[
        str, typer.Option(metavar="AGENT|none", help="Whom to copy first.")
    ] = "tactician",
    opponents: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="Agents, or self for its earlier selves. tactician, or a mix for a system.",
        ),
    ] = None,
    batch: Annotated[int, typer.Option(help="Decisions in an iteration.")] = 16_000,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the checkpoint.")] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an earlier policy.")
    ] = False,
    seed: Seed = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    overrides: Overrides = None,
    with_report: WithReport = False,
    as_json: AsJson = False,
) -> None:
    """Learn a policy, which then plays wherever an agent can."""
    from affray.scenarios.overrides import split_list

    with reporting_errors("Interrupted. Repeat the command with --resume to go on."):
        result = affray.train(
            scenarios,
            out,
            side=side,
            minutes=minutes,
            iterations=iterations,
            imitate=None if imitate == "none" else imitate,
            opponents=None if opponents is None else split_list(opponents),
            batch=batch,
            resume=resume,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            overwrite=overwrite,
            overrides=read_overrides(overrides),
            progress=True,
        )
    if as_json:
        print(json.dumps(result.summary, indent=2))
    else:
        show(result)
        print(f"\nThe checkpoint and the learning curve are in {result.folder}")
    offer_report(result, as_json, with_report)
