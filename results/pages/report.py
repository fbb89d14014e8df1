"""A run folder's report."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from string import ascii_uppercase
from typing import Any

from affray.results.cautions.telling import told_cautions
from affray.results.folder import RunFolder
from affray.results.highlights import HIGHLIGHTS
from affray.results.labels import as_text
from affray.results.pages import studies
from affray.results.pages.battles import Summary, run_findings
from affray.results.pages.parts import Example, Findings, fill
from affray.results.pages.rate import rate_findings
from affray.results.pages.scenes import Scene, script_of
from affray.results.pages.stress import stress_findings
from affray.results.pages.styles import styles_findings
from affray.results.pages.suggest import suggest_findings
from affray.results.pages.training import training_findings
from affray.results.retelling import Retelling
from affray.results.wording import listed

# A battle, from the folder, its variant's manifest, the two numbers, and the most events wanted.
Retell = Callable[[RunFolder, Summary, int, int, int], Retelling | None]

_KINDS: dict[str, tuple[str, Callable[[RunFolder, Summary], Findings]]] = {
    "run": ("Encounter", run_findings),
    "sweep": ("Sweep", studies.sweep_findings),
    "balance": ("Balance", studies.balance_findings),
    "compare": ("Comparison", studies.compare_findings),
    "stress": ("Stress test", stress_findings),
    "styles": ("Styles of play", styles_findings),
    "suggest": ("Suggested encounters", suggest_findings),
    "rate": ("Ratings", rate_findings),
    "tournament": ("Tournament", studies.tournament_findings),
    "train": ("Training", training_findings),
}
# So that the file can be mailed.
_MOST_EVENTS_EMBEDDED = 20_000  # of highlights, and again of findings and cautions
_LONGEST_SCENARIO = 300_000


def report_page(folder: RunFolder, retell: Retell) -> str:
    manifest = folder.read_manifest()
    kind, find = _KINDS[manifest["kind"]]
    findings = find(folder, manifest)
    cautions = [
        Example(each.variant, each.battle, each.text, each.command)
        for each in told_cautions(folder, manifest["summary"])
    ]
    points = [point for section in findings.sections for point in section.points]
    examples = {
        each.example: f"{each.text} {each.example.caption}." for each in points if each.example
    }
    programme = _Programme(folder, manifest, retell)
    left_out = programme.add_highlights()
    opened = programme.add_examples(
        {each: each.caption for each in cautions if each.command} | examples
    )
    records = [record for _, record in _featured(manifest)]
    scenario = json.dumps(records[0]["scenario"], indent=1, ensure_ascii=False) if records else ""
    return fill(
        "report.html",
        kind=kind,
        findings=findings,
        warnings=manifest["summary"].get("warnings", []),
        cautions=cautions,
        opened=opened,
        is_complete=manifest["complete"],
        script=script_of(programme.scenes) if programme.scenes else None,
        left_out=listed(left_out),
        facts=dict(_facts(manifest)),
        command=manifest.get("command") or manifest["summary"]["command"],
        scenario=scenario if len(scenario) <= _LONGEST_SCENARIO else "",
    )


def notebook_charts(folder: RunFolder) -> str:
    manifest = folder.read_manifest()
    return fill("notebook.html", findings=_KINDS[manifest["kind"]][1](folder, manifest))


def _featured(manifest: Summary) -> list[tuple[int, Summary]]:
    if "variants" in manifest:
        return [(number, manifest["variants"][number]) for number in manifest["featured"]]
    return [(0, manifest)] if "scenario" in manifest else []


class _Programme:
    """The battles in a report's player, up to a size at which the file can still be mailed."""

    def __init__(self, folder: RunFolder, manifest: Summary, retell: Retell) -> None:
        self._folder, self._manifest, self._retell = folder, manifest, retell
        self._told: dict[tuple[int, int], Retelling | None] = {}
        self._room = _MOST_EVENTS_EMBEDDED
        self.scenes: list[Scene] = []

    def add(self, name: str, caption: str, variant: int, battle: int) -> int | None:
        """Add a battle and return its place, unless it is too long or cannot be had."""
        manifest = self._manifest
        record = (
            {**manifest, **manifest["variants"][variant]} if "variants" in manifest else manifest
        )
        if (variant, battle) not in self._told:
            told = self._retell(self._folder, record, variant, battle, self._room)
            self._room -= 0 if told is None else len(told.events)
            self._told[variant, battle] = told
        told = self._told[variant, battle]
        if told is None:
            return None
        pictures = self._folder.read_pictures(record)
        self.scenes.append(Scene(name, caption, record["scenario"], told, pictures))
        return len(self.scenes) - 1

    def add_highlights(self) -> list[str]:
        """Add the highlights, and return the names of those that cannot be shown."""
        left_out, featured = [], _featured(self._manifest)
        for letter, (variant, record) in zip(ascii_uppercase, featured, strict=False):
            of = f" of {record['label']}" if "label" in record else ""
            for name, battle in record["highlights"].items():
                title = f"{letter}: {name}" if len(featured) > 1 else name
                caption = f"{HIGHLIGHTS[name]}: battle {battle}{of}."
                if battle is not None and self.add(title, caption, variant, battle) is None:
                    left_out.append(title)
        return left_out

    def add_examples(self, examples: Mapping[Example, str]) -> dict[Example, int]:
        """Add battles, each given with its caption, and return the places of those that fit."""
        self._room = _MOST_EVENTS_EMBEDDED
        places = {each: self.add("", text, *each[:2]) for each, text in examples.items()}
        return {each: place for each, place in places.items() if place is not None}


def _facts(manifest: Summary) -> Iterator[tuple[str, str]]:
    records = manifest.get("variants", [manifest] if "scenario" in manifest else [])
    if manifest["kind"] == "train":
        summary, scenarios = manifest["summary"], manifest["question"]["scenarios"]
        yield (
            "Agents",
            f"Imitated {summary['teacher'] or 'nobody'}; met {listed(summary['opponents'])}",
        )
    else:
        scenarios = [record["scenario"] for _, record in _featured(manifest)]
        if manifest["kind"] != "tournament":
            yield "Sides", _once(map(_seats, scenarios))
        yield "Agents", _once(_agent(name, each) for each in records for name in each["agents"])
        rules = (record["rules"] for record in records)
        yield "Rules", _once(f"{each['name']}, version {each['version']}" for each in rules)
    rulings = (
        f"{name} = {as_text(value)}"
        for each in scenarios
        for name, value in each["rulings"].items()
    )
    yield "Rulings", _once(rulings) or "This system has no switches"
    yield "Seed", str(manifest["seed"])
    yield "Affray", f"{manifest['affray']}, {manifest['engine']} engine"


def _once(texts: Any) -> str:
    return "; ".join(dict.fromkeys(texts))


def _seats(scenario: Summary) -> str:
    seats = []
    for fight in (scenario, *scenario["then"]):
        for name, side in fight["sides"].items():
            own = [
                f"{unit}: {each['agent']}"
                for unit, each in side["units"].items()
                if "agent" in each
            ]
            seats.append(f"{name}: {side['agent']}" + f" ({', '.join(own)})" * bool(own))
    return _once(seats)


def _agent(name: str, record: Summary) -> str:
    kept = record["agents"][name]
    if name in record["policies"]:
        return f"{name}, SHA-256 {record['policies'][name][:12]}"
    if kept.get("passed"):
        return f"{name}, passed from Python as an object with {as_text(kept['settings'])}"
    return f"{name}, version {kept['version']}"
