"""A summary's cautions, as people read them."""

from __future__ import annotations

from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any, NamedTuple

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from affray.results.display import printable
from affray.results.shell import shell_line
from affray.results.wording import listed

_MOST_PRINTED = 12


def _answers(summary: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    return summary.get("settings") or summary.get("suggestions") or [summary]


def stored_cautions(summary: Mapping[str, Any], variant: int) -> list[dict[str, Any]] | None:
    """A run's cautions, or those of the variant if it is an answer of a study."""
    own = (each for each in _answers(summary) if each.get("variant", 0) == variant)
    return next((each.get("cautions") for each in own), None)


class ToldCaution(NamedTuple):
    text: str
    command: str  # that shows it; empty where a battle has nothing to show
    variant: int
    battle: int


def told_cautions(folder: object, summary: Mapping[str, Any]) -> list[ToldCaution]:
    """Each caution once, with a battle that shows it. Release 1.0 stored none."""
    answers = _answers(summary)
    letters: dict[str, list[str]] = {}
    told: dict[str, ToldCaution] = {}
    for letter, answer in zip(ascii_uppercase, answers, strict=False):
        variant = ["--variant", str(answer["variant"])] if "variant" in answer else []
        for each in answer.get("cautions", []):
            text, battle = each["text"], each["battle"]
            command = shell_line(
                ["affray", "replay", str(folder), *variant, "--battle", str(battle)]
            )
            letters.setdefault(text, []).append(letter)
            command *= each["kind"] != "not_played"
            told.setdefault(text, ToldCaution(text, command, answer.get("variant", 0), battle))
    return [
        each._replace(text=f"({listed(letters[text])}) " * (len(answers) > 1) + text)
        for text, each in told.items()
    ]


def cautions_view(summary: Mapping[str, Any]) -> list[RenderableType]:
    """The lines that go under the answer."""
    cautions = told_cautions(summary.get("folder"), summary)
    lines: list[RenderableType] = []
    for text, how, *_ in cautions[:_MOST_PRINTED]:
        hanging = Table.grid(padding=(0, 1))
        hanging.add_column(no_wrap=True)
        hanging.add_column(overflow="fold")
        hanging.add_row(Text("Caution:", style="bold yellow"), Text(printable(text)))
        # Unbroken, so that it can be pasted.
        command = printable(f"         Watch it: {how}")
        lines += [hanging, *[Text(command, no_wrap=True, overflow="ignore")] * bool(how)]
    if more := cautions[_MOST_PRINTED:]:
        lines.append(Text(f"and {len(more)} more, listed by --json"))
    return [*lines, ""] if lines else []
