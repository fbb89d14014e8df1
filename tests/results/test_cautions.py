"""Each caution is given for a fight that has its fault, and none for a sound fight."""

import json
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
from paths import ROOT
from typer.testing import CliRunner

import affray
from affray.cli import app
from affray.results.cautions.finding import cautions_of
from affray.results.event_stats import event_stats_of
from affray.results.folder import RunFolder
from affray.results.pages import battles as battle_pages
from affray.scenarios.library import merged
from affray.scenarios.loading import load

pytestmark = pytest.mark.filterwarnings("ignore::affray.ScenarioWarning")

SOLDIERS = {
    "heroes3d6": "soldier",
    "rhod": "vanguard",
    "shroud": "cultist",
    "srd5": "orc",
    "tallow": "taper",
    "terra": "scavenger",
    "winterdawn": "huscarl",
}
FIGHT = """
board = { kind = "areas", areas = { yard.links = ["hall"], hall = {}, cell = {} } }
sides.red.units.ann = { creature = "own", at = "yard" }
sides.red.units.al = { creature = "plain", at = "yard" }
sides.blue.units.bob = { creature = "plain", at = "hall", count = 2 }
tactics.idle.lines = [{ do = "wait" }]
"""
NEVER = {"name": "doom", "trigger": "action", "targets": "foe", "effects": [{"damage": 9}]}
NEVER["when"] = "round > 45"
BLAST = {"name": "blast", "trigger": "turn_start", "burst": 1, "targets": "everyone"}
BLAST["effects"] = [{"damage": 2}]


def fight(changes="", system="shroud", **own):
    if system == "tallow":
        affray.register(ROOT / "examples" / "tallow" / "tallow.py")
    base = {"extend": SOLDIERS[system]}
    head = {"system": system, "creatures": {"plain": base, "own": base | own}}
    return merged(head | tomllib.loads(FIGHT), tomllib.loads(changes))


def run(scenario, battles=12, **arguments):
    return affray.run(scenario, battles, **{"seed": 1, "jobs": 1} | arguments)


def kinds(played):
    return [each["kind"] for each in played.summary["cautions"]]


def only(played, kind):
    """The text of the one caution of a kind, and the events of its battle."""
    (caution,) = [each for each in played.summary["cautions"] if each["kind"] == kind]
    assert list(caution) == ["kind", "text", "battle"]
    replay = affray.replay(played, caution["battle"])
    assert replay.is_repeatable
    return caution["text"], replay.events.to_pylist()


def deeds(events, unit, *kinds):
    return [each for each in events if each["actor"] == unit and each["kind"] in kinds]


@pytest.mark.parametrize("system", SOLDIERS)
def test_a_sound_fight_has_none(system):
    assert kinds(run(fight(system=system))) == []


@pytest.mark.parametrize("system", SOLDIERS)
def test_every_system_tells_of_idle_units_and_abilities(system):
    changes = """
    sides.red.units.al.agent = "idle"
    sides.blue.units.prisoner = { creature = "plain", at = "cell", count = 5, agent = "basic" }
    max_rounds = 6
    """
    played = run(fight(changes, system, abilities=[NEVER]))
    text, events = only(played, "never_acted")
    assert text.startswith("al (red) never acted in the 12 battles looked at")
    assert deeds(events, "al", "place")
    assert "react" in text or not deeds(events, "al", "attack")
    text, events = only(played, "reached_nobody")
    assert text.startswith("5 of prisoner (blue) could reach nobody: no path leads to a foe")
    assert not deeds(events, "prisoner#1", "attack")
    assert only(played, "ability_unused")[0].startswith("own (red) never used doom in the 12 ")


def test_battles_that_run_out_of_time():
    played = run(fight("max_rounds = 2"), 30)
    text, events = only(played, "out_of_time")
    assert text.startswith(f"{played.summary['timeout']['count']} of the 30 battles ")
    assert (events[-1]["outcome"], events[-1]["name"]) == ("round_limit", None)


def test_those_who_are_walled_off_reach_nobody_though_they_help_each_other():
    heal = {"name": "mend", "trigger": "action", "targets": "ally", "effects": [{"heal": 1}]}
    changes = """
    sides.red.units.ann = { at = "cell", count = 2, agent = "nurse" }
    tactics.nurse.lines = [{ do = "mend", target = "nearest_ally" }]
    max_rounds = 6
    """
    text, events = only(run(fight(changes, abilities=[heal])), "reached_nobody")
    assert text.startswith("2 of ann (red) could reach nobody: no path")
    assert deeds(events, "ann#1", "ability")


def test_a_unit_that_is_shot_down_before_it_arrives():
    changes = """
    board = { kind = "grid", size = [24, 1] }
    sides.red.units.ann = { creature = "scout", at = [0, 0] }
    sides.blue.units.bob = { creature = "zombie", at = [23, 0], count = 1 }
    creatures.zombie = { extend = "zombie", speed = 5 }
    """
    scenario = fight(changes, "srd5")
    del scenario["board"]["areas"], scenario["sides"]["red"]["units"]["al"]
    text, events = only(run(scenario), "reached_nobody")
    assert text.startswith("bob (blue) could reach nobody, or chose not to.")
    assert deeds(events, "bob", "move")
    assert not deeds(events, "bob", "attack")


@pytest.mark.parametrize(
    "changes",
    [
        'sides.blue.units.late = { creature = "own", at = "hall", arrives = 49 }',
        'sides.red = { units.al.agent = "idle", objectives = [{ protect = "al" }] }',
    ],
)
def test_a_unit_that_never_came_or_is_protected_is_not_idle(changes):
    assert kinds(run(fight(changes))) == []


@pytest.mark.parametrize("trigger", ["death", "kill"])
def test_a_passive_ability_that_had_no_occasion_is_not_unused(trigger):
    assert kinds(run(fight(abilities=[BLAST | {"trigger": trigger, "when": "round > 45"}]))) == []


def test_a_breath_weapon_is_missed_only_on_the_side_that_never_uses_it():
    scenario = fight('sides.red.units.ann.creature = "hell_hound"', "srd5")
    scenario["sides"]["blue"]["units"]["hound"] = {"creature": "hell_hound", "at": "hall"}
    text, _ = only(run(scenario, agents={"blue": "basic"}), "ability_unused")
    assert text.startswith("hell_hound (blue) never used fire breath")


def test_a_caster_may_pass_over_spells_but_not_all_of_them():
    scenario = fight('sides.red.units.ann.creature = "mage"', "srd5")
    assert "ability_unused" not in kinds(run(scenario))
    assert " more in the 12 " in only(run(scenario, agents={"red": "basic"}), "ability_unused")[0]


def test_friendly_fire_is_a_caution_and_is_counted_apart():
    played = run(fight(abilities=[BLAST]))
    text, events = only(played, "friendly_fire")
    assert any(each["target"] == "al" for each in deeds(events, "ann", "damage"))
    blows = [
        each
        for each in played.events.to_pylist()
        if each["kind"] == "damage" and each["actor_side"] == "red"
    ]
    dealt = sum(each["amount"] for each in blows)
    own = sum(each["amount"] for each in blows if each["target_side"] == "red")
    assert f"{own / dealt:.0%} of the damage that it dealt fell on allies, from own." in text
    stats = event_stats_of(RunFolder(played.folder), 0)[1][0]
    assert stats.friendly_fire == {("red", "own: blast"): own}
    assert sum(n for (side, _), n in stats.damage.items() if side == "red") == dealt - own
    units = played.units.to_pylist()
    assert sum(each["damage_dealt"] for each in units if each["side"] == "red") == dealt


def test_the_blows_of_a_thrall_and_of_a_bursting_corpse_are_no_friendly_fire():
    charm = {"name": "charm", "trigger": "fight_start", "burst": 2, "targets": "foes"}
    charm["effects"] = [{"condition": "thrall", "when": "target.is('meek')"}]
    burst = BLAST | {"trigger": "death", "targets": "allies", "effects": [{"damage": 60}]}
    changes = """
    conditions.thrall.controlled = true
    creatures.meek = { extend = "plain", tags = ["meek"] }
    sides.blue.units.meek.at = "yard"
    """
    for ability in (charm, burst):
        played = run(fight(changes, abilities=[ability]))
        side = "blue" if ability is charm else "red"
        rows = played.events.to_pylist()
        blows = [each for each in rows if (each["kind"], each["actor_side"]) == ("damage", side)]
        own = sum(each["amount"] for each in blows if each["actor_side"] == each["target_side"])
        assert own > 0.1 * sum(each["amount"] for each in blows)
        assert "friendly_fire" not in kinds(played)


def test_what_is_not_played_counts_only_where_it_could_bear():
    gaps = {"gaze": "always", "gills": "water", "mimicry": "never"}
    played = run(fight(system="srd5", not_played=gaps))
    assert "Watch it" not in str(played) + affray.report(played).html
    text, _ = only(played, "not_played")
    assert text == "Something on own is not played: the odds leave out gaze."


def test_a_day_s_caution_names_its_fight_and_a_battle_that_reaches_it():
    scenario = fight('party = "red"')
    scenario["then"] = [
        tomllib.loads("""
        name = "the crypt"
        at = "yard"
        sides.dead.units.sleeper = { creature = "plain", at = "hall", agent = "idle" }
        """)
    ]
    text, events = only(run(scenario, 40), "never_acted")
    assert text.startswith("sleeper (dead) in the crypt never acted")
    assert deeds(events, "sleeper", "place")


def test_cautions_are_the_same_for_any_jobs_log_and_resuming():
    scenario = fight("max_rounds = 2", abilities=[BLAST, NEVER])
    whole = run(scenario, 260).summary["cautions"]
    assert len(whole) == 3
    run(scenario, 30, out="parts", log="events")
    resumed = run(scenario, 260, out="parts", log="events", resume=True, jobs=2)
    assert resumed.summary["cautions"] == whole


def test_a_study_s_variant_has_cautions_too():
    scenario = fight(abilities=[NEVER])
    folder = RunFolder(affray.sweep(scenario, {"max_rounds": [1, 40]}, 20, seed=1, jobs=1).folder)
    found = [cautions_of(folder, load(scenario, {"max_rounds": 1}), 0)]
    found.append(cautions_of(folder, load(scenario, {"max_rounds": 40}), 1))
    assert [each[0]["kind"] for each in found] == ["out_of_time", "ability_unused"]


def test_cautions_are_shown_as_text_with_a_command_that_works(monkeypatch):
    scenario = fight(abilities=[NEVER | {"name": "<b>[red]doom"}])
    Path("fight.json").write_text(json.dumps(scenario))
    call = ["run", "fight.json", "-n", "12", "-j", "1", "--seed", "1", "--out", "out"]
    printed = CliRunner().invoke(app, call).stdout
    assert "Caution: own (red) never used <b>[red]doom" in printed
    command = printed.partition("Watch it: affray ")[2].splitlines()[0]
    assert CliRunner().invoke(app, command.split()).exit_code == 0
    import_module("affray.results.pages.report")  # or it would keep the stand-in for good
    monkeypatch.setattr(battle_pages, "details", lambda *_: [])  # whose charts are slow to draw
    for page in (affray.report("out").html, affray.Run("out")._repr_html_()):
        assert "never used &lt;b&gt;[red]doom" in page


def test_the_terminal_leaves_out_what_tells_nothing():
    late = (
        'party = "blue"\nsides.blue.units.late = { creature = "plain", at = "hall", arrives = %d }'
    )
    early = run(fight(late % 1, "srd5"), 30)
    assert not {"Joins", "Flees", "Routed"} & set(str(early).split())
    falls = early.summary["sides"]["blue"]["falls"]["rate"]
    assert falls < early.summary["anyone_falls"]["rate"]
    assert f"Someone falls in the party (blue): {falls:.1%}" in str(early)
    assert "Joins" in str(run(fight(late % 5, "srd5"), 30))
