"""The commands that write scenarios and bestiaries."""

import json
from typing import Annotated

import typer

import affray
from affray.cli import completion
from affray.cli.options import AsJson, Jobs, Source, System
from affray.cli.output import reporting_errors, show, tell

OutFile = Annotated[str | None, typer.Option(metavar="FILE", help="Printed as TOML if not given.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the file in --out.")]


def new(system: System, out: OutFile = None, overwrite: Overwrite = False) -> None:
    """Give a scenario to start from; or with --out FILE.csv or .xlsx, a bestiary to fill in."""
    with reporting_errors():
        text = affray.new(system, out, overwrite=overwrite)
    print(text if out is None else f"Wrote {out}\n", end="")


def generate(
    source: Source,
    out: Annotated[str, typer.Option(metavar="DIR", help="The folder for the files.")],
    count: Annotated[int, typer.Option("--count", "-n", help="How many scenarios.")] = 20,
    seed: Annotated[
        int | None, typer.Option(help="The same seed gives the same files. Drawn if not given.")
    ] = None,
    mirror: Annotated[
        bool, typer.Option("--mirror", help="Give both sides one team, on a symmetric board.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace files of the same names in --out.")
    ] = False,
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> None:
    """Write varied, roughly even scenarios, with sides red and blue."""
    with reporting_errors():
        result = affray.generate(
            source,
            count,
            seed=seed,
            out=out,
            mirror=mirror,
            overwrite=overwrite,
            jobs=jobs,
            progress=True,
        )
    if as_json:
        print(json.dumps(result.summary, indent=2))
    else:
        show(result)


def schema(system: System) -> None:
    """Print the JSON Schema of a system's files, for an editor's completion."""
    with reporting_errors():
        print(json.dumps(affray.schema(system), indent=2))


def import_file(
    file: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...",
            help="Stat blocks, spreadsheets, folders of them, or - for standard input; or one map.",
        ),
    ],
    system: Annotated[
        str | None,
        typer.Option(
            help="Whose creatures they are. It makes a map a whole scenario.",
            autocompletion=completion.systems,
        ),
    ] = None,
    out: OutFile = None,
    overwrite: Overwrite = False,
    encoding: Annotated[
        str | None, typer.Option(help="Of a text file that is not UTF-8 or Windows-1252.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Turn creatures or a map into a file of ours, and say what plays and what does not."""
    with reporting_errors():
        result = affray.import_file(
            file, system=system, out=out, overwrite=overwrite, encoding=encoding
        )
    if as_json:
        print(json.dumps(result.summary, indent=2))
    elif out is None:
        print(result.text, end="")
        tell(str(result))
    else:
        show(result)
