"""`affray.replay`: one battle of a run, as text or as a player."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
from rich.console import RenderableType
from rich.text import Text

from affray.api.folder_result import write_page
from affray.results.board_data import fight_names, sides_of
from affray.results.display import Displayable, framed
from affray.results.explanation import explain_decisions
from affray.results.folder import MANIFEST, RunFolder
from affray.results.highlights import HIGHLIGHTS
from affray.results.narration import narrate
from affray.results.ownership import has_styles
from affray.results.pages.scenes import Scene, script_of
from affray.results.retelling import Retelling
from affray.results.styles import FOES, PARTY
from affray.runner.lineup import AgentSource, check_agents
from affray.runner.options import whole_number
from affray.runner.resimulate import Resimulation, resimulate
from affray.runner.styles import without_sides
from affray.sim.spec.errors import InputError
from affray.sim.spec.schema import suggest
from affray.sim.words import plain_word


@dataclass(frozen=True)
class Replay(Displayable):
    """One battle: its events, and their telling as text or as a page."""

    battle: int
    events: pa.Table = field(repr=False)
    text: str = field(repr=False)
    decisions: pa.Table | None = field(repr=False)  # if it was explained
    is_repeatable: bool | None  # whether it gives the stored rows today; None if not checked
    notes: list[str]
    _heading: str = field(repr=False)
    _scene: Scene = field(repr=False)

    @property
    def html(self) -> str:
        """A self-contained page that plays the battle."""
        from affray.results.pages.parts import fill

        script = script_of([self._scene])
        return fill("replay.html", heading=self._heading, notes=self.notes, script=script)

    def __rich__(self) -> RenderableType:
        return Text(self.text)

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return framed(self.html)


def replay(
    run: str | os.PathLike[str],
    battle: int | str = 0,
    *,
    variant: int | None = None,
    style: str | None = None,
    foe_style: str | None = None,
    html: str | os.PathLike[str] | None = None,
    explain: bool = False,
    agents: Mapping[str, AgentSource] | None = None,
) -> Replay:
    """Tell a battle: by its number, or the "typical", "closest", "upset" or "longest".

    `run` is a run folder, or what `affray.run` or a study returned. `variant` is by default the one
    that the study's report features. `html` names a file to write the player to. The battle is
    played again and checked, for which any agents that were passed as objects are passed here too.
    In a run with styles, `style` picks one of the party's, or `foe_style` one of its foes'.
    """
    folder = RunFolder(run)
    manifest = folder.read_manifest()
    if manifest.get("kind") == "train":
        raise InputError(f"{folder}: a training keeps no battles; replay a run of its policy")
    if style is not None or foe_style is not None:
        if variant is not None or None not in (style, foe_style):
            raise InputError("give only one of --style, --foe-style and --variant")
        folder, variant, agents = _of_style(folder, style, foe_style, agents)
        manifest = folder.read_manifest()
    notes = [] if manifest.get("complete") else ["This run is unfinished."]
    try:
        variants = manifest.get("variants", [{}])
        if not variants:
            raise InputError(
                f"{folder}: this study is unfinished, and has no variant; see --resume"
            )
        variant = manifest.get("featured", [0])[0] if variant is None else variant
        variant = whole_number("--variant", variant, 0, len(variants) - 1)
        manifest |= variants[variant]
        number = _number_of(battle, manifest, notes)
        heading = f"Battle {number} of {manifest['source']}, seed {manifest['seed']}"
        if "label" in manifest:
            heading += f", variant {variant}: {manifest['label']}"
        rerun = resimulate(folder, manifest, variant, number, agents, explain)
        told = _told(folder, manifest, rerun, None if explain else (variant, number), notes)
    except KeyError as error:
        raise InputError(f"{folder}/{MANIFEST}: {error} is missing; repeat the run") from None
    scenario = manifest["scenario"]
    asides = explain_decisions(told.options()) if explain else []
    lines = [
        heading,
        *(f"Note: {note}" for note in notes),
        narrate(told.rows(), asides, fight_names(scenario)),
    ]
    text = "\n".join([*lines, *["", rerun.ending] * bool(rerun.ending)])
    scene = Scene("", "", scenario, told, folder.read_pictures(manifest))
    decisions = told.decisions if explain else None
    result = Replay(number, told.events, text, decisions, rerun.is_same, notes, heading, scene)
    if html is not None:
        write_page(html, result.html)
    return result


def _of_style(
    run: RunFolder,
    style: str | None,
    foe_style: str | None,
    agents: Mapping[str, AgentSource] | None,
) -> tuple[RunFolder, int, dict[str, AgentSource]]:
    """A style's folder and variant, and those of the given agents that played in it."""
    flag, key, name = (
        ("--style", PARTY, style) if foe_style is None else ("--foe-style", FOES, foe_style)
    )
    if not has_styles(run):
        raise InputError(f"{flag}: the run in {run} tried no styles; run it with --styles")
    manifest = run.styles().read_manifest()
    variants, party = manifest["question"][key], manifest["question"]["party"]
    variant = variants.get(plain_word(str(name)))
    if variant is None:
        raise InputError(f"{flag}: unknown style {name!r}; {suggest(str(name), variants)}")
    record = manifest["variants"][variant]
    if not record["battles"]:
        raise InputError(f"{flag}: the run in {run} has no battle of {name} play")
    replaced = [side for side in sides_of(record["scenario"]) if (side == party) == (key == PARTY)]
    given = check_agents(agents)
    kept = without_sides(given, replaced)
    for side in replaced:
        player = record["scenario"]["sides"].get(side, {}).get("agent")
        if record["agents"].get(player, {}).get("passed"):
            if side not in given:
                raise InputError(
                    f"{flag}: the expert, {player}, played as an object, which a run does not "
                    f"keep; call affray.replay with agents={{{side!r}: the expert}}"
                )
            kept[side] = given[side]
    return run.styles(), variant, kept


def _number_of(battle: int | str, manifest: Mapping[str, Any], notes: list[str]) -> int:
    if isinstance(battle, str) and not battle.strip().lstrip("-").isdecimal():
        name, found = battle.strip().lower(), manifest["highlights"]
        if name not in HIGHLIGHTS:
            raise InputError(f"--battle: {battle!r} is not a number; {suggest(name, HIGHLIGHTS)}")
        if not found:
            raise InputError(f"--battle: an unfinished run has no {name} battle; give a number")
        if found[name] is None:
            notes.append("No underdog ever won, so there was no upset. This is the closest battle.")
        return int(found["closest"] if found[name] is None else found[name])
    is_text = isinstance(battle, str) and len(battle) < 20 and battle.count("-") < 2
    return whole_number("--battle", int(battle) if is_text else battle, 0, manifest["battles"] - 1)


def _told(
    folder: RunFolder,
    manifest: Mapping[str, Any],
    rerun: Resimulation,
    stored_at: tuple[int, int] | None,
    notes: list[str],
) -> Retelling:
    told = rerun.told_with(None if stored_at is None else folder.read_events(*stored_at))
    if told is None:
        raise InputError(
            f"{folder}: {rerun.error}. Without --explain, these can still be told from their "
            f"stored events: {', '.join(HIGHLIGHTS)}, and those below {manifest['logged_battles']}"
        )
    if rerun.error:
        notes.append(f"These are the stored events; {rerun.error}.")
    return told
