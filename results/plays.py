"""What a stress test's terminal view and its report both say of the party's tactics."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from affray.results.folder import play_name
from affray.results.labels import fight_in_words
from affray.results.shell import shell_line

Json = Mapping[str, Any]


def tactics_tables(summary: Json) -> Iterator[tuple[str, list[tuple[str, Json]]]]:
    """For each fight that was searched, a title and its labelled rows.

    A tactic is listed a second time only if it clearly gains something there.
    """
    seen: set[str] = set()
    # Release 1.0 searched only the generated boards, and with the whole party.
    generated = {"party_size": len(summary["party"]), **summary["exploits"]}
    for fight in filter(None, (generated.get("own_fight"), generated)):
        rows = []
        for row in fight["ploys"]:
            is_elsewhere = row.get("board") != fight.get("board")
            label = row["ploy"] + f", at a generated {row.get('board')}" * is_elsewhere
            if label not in seen or row["change"] is None or row["change"]["low"] > 0:
                rows.append((label, row))
        seen |= {label for label, _ in rows}
        yield f"The party's tactics, {fight_in_words(fight)}", rows


def steps_to_play(play: Json, folder: str, is_brief: bool = False) -> list[tuple[str, str]]:
    """How to run a play that was found: sentences, each with the text to copy."""
    file = f"{folder.rstrip('/')}/{play_name(play['kind'])}"
    saved = shell_line(
        ["affray", "run", file, "-n", str(play["battles"]), "--seed", str(play["seed"])]
    )
    if is_brief:
        return [("This scenario has its tactics, and repeats the battles:", saved)]
    if play["command"]:
        return [
            ("Paste this at the end of the scenario:", play["toml"].rstrip()),
            ("This gives the party its tactics, and repeats the battles:", play["command"]),
        ]
    return [
        ("These are the tactics:", play["toml"].rstrip()),
        (f"They were played {fight_in_words(play)}. This repeats those battles:", saved),
    ]
