"""The manual's examples run."""

import re
import runpy
import tomllib
from zlib import crc32

import duckdb
import pytest
from manual import IS_FULL, follow
from paths import ROOT
from typer.testing import CliRunner

import affray
from affray import rules
from affray.agents.learned.policy_rows import POLICY_OPTION
from affray.agents.learned.policy_situation import POLICY_SITUATION
from affray.agents.loading.built_in import defaults
from affray.cli import app
from affray.results.figures import OF_A_BATTLE, OF_A_SIDE
from affray.sim.spec.ability_schema import TRIGGERS, Ability
from affray.sim.spec.creature_schema import CreatureBase, OwnCondition, WeaponKeys
from affray.sim.spec.effect_schema import Effect

DOCS = ROOT / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def printed_by(page, battles, capsys, skip=()):
    """Follow a page, with the sizes in its programs cut down like those of its commands."""
    if IS_FULL:
        return "".join(follow(page))
    printed = follow(page, battles, skip=["import affray", *skip])
    for program in examples(page, "python"):
        exec(re.sub(r"\b1000?\b", str(battles), program), {"__name__": "__main__"})
    return "".join(printed) + capsys.readouterr().out


@pytest.mark.parametrize(
    ("page", "battles", "said"),
    [
        ("guides/scripted-tactics.md", 10, "line 1 of sentry"),  # so that every line fires
        ("guides/own-agent.md", 2, "(bots:Bully(greed=2)) chooses its action"),
        ("guides/searching.md", 2, "Winner: "),
        ("guides/environments.md", 2, "'action_mask'"),
        ("guides/generate.md", 2, "rhod-0002"),
        ("guides/tournaments.md", 2, "Bradley-Terry"),
    ],
)
def test_a_guide_can_be_followed(page, battles, said, capsys):
    assert said in printed_by(page, battles, capsys)


def test_the_training_guide(capsys):
    # The walk through train-a-bot.md trains on a whole system.
    assert "bot.npz" in printed_by("guides/training.md", 2, capsys, skip=["train terra --out"])
    assert affray.Run("logged").decisions.num_rows > 0


def test_the_results_page_and_the_query_on_its_run(capsys):
    assert "Battle 7" in printed_by("reference/output.md", 8, capsys)
    assert len(duckdb.connect().sql(examples("reference/run-folder.md", "sql")[0]).fetchall()) == 8


def test_the_generated_pages_are_up_to_date():
    pages = runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))["PAGES"]
    assert {"commands.md", "python.md"} <= set(pages)
    for name, page in pages.items():
        written = (DOCS / "reference" / name).read_text("utf-8")
        assert written == page(), "run scripts/write_reference.py"


def test_the_studies_page_has_every_figure():
    page = (DOCS / "guides/balance.md").read_text("utf-8")
    names = [*OF_A_BATTLE, *(f"SIDE.{name}" for name in OF_A_SIDE if name != "wins")]
    assert [name for name in names if f"`{name}`" not in page] == []


def test_the_features_are_listed_and_keep_their_places():
    sections = (DOCS / "reference/features.md").read_text("utf-8").split("\n## ")[1:]
    later = affray.FEATURES.bodies + affray.FEATURES.places + affray.FEATURES.zones
    state = affray.FEATURES.state_battle + affray.FEATURES.state_units
    policy = POLICY_SITUATION.names + POLICY_OPTION.names
    added = [
        name for name in policy if name not in affray.FEATURES.situation + affray.FEATURES.options
    ]
    for names, section in zip([*affray.FEATURES[1:], later, state, added], sections, strict=True):
        assert [name for name in names if f"`{name}`" not in section and name[-1].isalpha()] == []
    # Trained policies depend on the order.
    assert (affray.FEATURES.version, crc32(repr(affray.FEATURES[1:]).encode())) == (1, 3858044201)
    assert crc32(repr(policy).encode()) == 1471953525


def test_the_agents_page_has_every_default():
    page = (DOCS / "reference/agents.md").read_text("utf-8")
    settings = defaults("search").items()
    assert [key for key, value in settings if f"| `{key}` | {value:g} |" not in page] == []


def test_the_scenario_and_the_map():
    scenario, board = map(tomllib.loads, examples("reference/scenarios.md", "toml"))
    assert affray.check(scenario).units.num_rows == 4
    places = {"sides.keep.units.knight.at": [0, 0], "sides.raiders.units.thug.at": [6, 1]}
    assert "7 x 2 squares" in affray.check(scenario | board, overrides=places).heading


@pytest.mark.parametrize(
    "page",
    [
        "reference/creatures.md",
        "reference/abilities.md",
        "reference/encounters.md",
        "guides/balance.md",
    ],
)
def test_a_page_s_scenario_runs(page):
    assert examples(page, "toml")
    for scenario in map(tomllib.loads, examples(page, "toml")):
        summary = affray.run(scenario, 5, seed=1, jobs=1).summary
        assert (summary["battles"], summary["warnings"]) == (5, [])


@pytest.mark.parametrize("system", rules.NAMES)
def test_a_system_s_page_has_its_rulings_and_every_switch_and_field(system):
    page = " ".join((DOCS / "reference" / "systems" / f"{system}.md").read_text("utf-8").split())
    rulings, loaded = affray.list_rules(system).rulings.to_pylist(), rules.load(system)
    assert {each["switch"] for each in rulings} - {None} == set(loaded.rulings.model_fields)
    for each in rulings:
        switch = f"`{each['switch']}` | {each['default']} | " if each["switch"] else "- "
        assert switch + each["ruling"] in page
    fields = {*loaded.creature.model_fields, *loaded.side.model_fields}
    fields -= {*CreatureBase.model_fields} - {"footprint", "speeds", "abilities"}
    linked = re.findall(rf"\]\(({system}-\w+\.md)", page)
    pages = page + "".join(
        (DOCS / "reference" / "systems" / each).read_text("utf-8") for each in linked
    )
    assert [field for field in fields if f"`{field}`" not in pages] == []
    assert "Section" in CliRunner().invoke(app, ["rules", system]).stdout


def test_every_shared_key_is_in_the_manual():
    pages = "".join(
        (DOCS / page).read_text("utf-8")
        for page in ("reference/creatures.md", "reference/abilities.md")
    )
    models = (CreatureBase, WeaponKeys, OwnCondition, Ability, Effect)
    keys = {*TRIGGERS, *(key for model in models for key in model.model_fields)} - {"house_rules"}
    assert [key for key in keys if not re.search(rf"`{key}\b", pages)] == []
