"""The perks as a whole: that they are the book's, what they cost, and that they do no harm."""

import re
from pathlib import Path

import pytest
from heroes_table import adept
from tabletop import HALL, scenario

import affray
from affray.rules.heroes3d6.perks import PERKS

# By section: the name, whether it is Active, Passive or an Upgrade, and its cost.
BOOK = """
6.3: bastion_of_confidence/A4 evasive/P3 grin_and_bear_it/A3 hardy/P5 indomitable/P3
    juggernaut/U3 interdiction/A3 bodyguard/U2 all_out_interdiction/U2 reactive_defence/A4
    set_to_defend/P3 sixth_sense/P2 true_grit/A5
6.4: adrenaline_rush/A3 savage_reprisal/U3 aimed_shot/A5 berserker/A3 berserkergang/U2
    unleashed_fury/U3 seething_rage/U4 endless_rage/U3 boom_headshot/P3 brute_force/P4
    butchers_blow/A3 executioner/P3 merciless/U4 furious_assault/A4 gouge/P3 rend_and_tear/U4
    guard_breaker/A3 hamstring/A3 power_attack/A3 reckless_attack/A3 schadenfreude/P3
    sweeping_strike/A3 whirlwind_of_steel/U3 the_old_one_two/A3 a_new_one_too/U3
6.5: at_the_double/A3 by_example/P3 decisive_leadership/A3 deeds_not_words/A3
    inspiring_oratory/P4 lead_the_charge/P3 now_for_wrath/A4 now_for_ruin/U3
6.6: extension_of_self/P2 iron_hand/A3 fist_of_steel/U3 meteor_kick/A3 take_down/P3
    projectile/U4 shatter_strike/A2 snake_fist/P3 striking_serpent/U3 spontaneous_brawler/P2
    third_eye/P4 turn_the_tables/A4
6.7: best_offence/A3 bull_headed/P2 stampede/U2 trample/U3 pain_train/U3 combat_improvisation/A5
    flourish/U2 counter_attack/A4 vicious_riposte/U3 duelist/P3 buckle_your_swash/U3
    swash_their_buckle/U2 flashing_blade/U3 eagle_eye/P3 eagle_aye_aye/U3 mine/A4 plan_b/A3
    stunning_epithet/P3 humiliation/U5 suppressing_fire/A4 unrelenting/P4
6.8: call_in_a_favour/P2 favoured_enemy/P4 favoured_environment/P4 pack_animal/P3
6.9: acrobatic_movement/A3 elegance/U2 hit_and_run/A3 moving_target/P3 nimble/P3
    quick_off_the_mark/P3
6.10: last_minute_save/P4 tricky_trip/P2 dramatic_arts/P2 virtuoso/U4 long_practised/P5
6.11: always_carry_a_spare/A2 arrow_to_the_knee/P2 knee_capped/U2 blind_side/P3
    chink_in_the_armour/P2 choose_your_targets/P3 low_blow/U3 desperate_mechanisms/A3
    cunning_plan/P5 kick_em_while_theyre_down/U4 made_you_look/U4 lightning_fast/A4
    swift_as_death/U4 quick_and_dirty/P3 now_you_see_me_now_you_dont/A5 one_step_ahead/P4
    on_the_hunt/A4 pistol_whip/A3 poisoner/P3 skilled_poisoner/U2 master_poisoner/U3
    quick_draw/P2 deceptive_draw/U4 too_hot_to_handle/P2 underhanded/U2
"""


def test_the_registered_perks_are_the_book_s_119():
    listed = {
        name: (section, slot, int(cost))
        for section, entries in re.findall(r"^(6\.\d+): ([^:]*)$", BOOK, re.MULTILINE)
        for name, slot, cost in re.findall(r"(\w+)/(\w)(\d)", entries)
    }
    assert len(listed) == 119
    assert listed == {
        name: (perk.section, perk.slot[0].upper(), perk.cost) for name, perk in PERKS.items()
    }


def test_each_has_a_test_of_its_own():
    source = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    assert [name for name in PERKS if f"def test_{name}():" not in source] == []


def checked(ann):
    document = scenario(
        "heroes3d6", HALL, red={"ann": (ann, "hall")}, blue={"bob": (adept(), "hall")}
    )
    return affray.check(document)


def test_check_prices_a_build():
    skills = {"athletics": "master", "stealth": "adept", "perform": "proficient"}
    ann = adept("hardy", "berserker", "seething_rage", weapon_skills={"sword": "expert"})
    ann |= {"skills": skills, "languages": ["elvish", "orcish"], "two_weapon_fighting": True}
    report = checked(ann)
    ranks = (1 + 2 + 3) + (3 + 4) + 5 + 7
    assert report.builds.to_pylist()[0] == {
        "creature": "ann",
        "experience": ranks + (2 + 4 + 8) + (2 + 3) + 2 + (5 + 3 + 4),
        "active perks": 1,
        "passive perks": 1,
    }
    assert report.warnings == []


@pytest.mark.parametrize(
    ("perks", "warning"),
    [
        (["juggernaut"], "requires indomitable"),
        (["at_the_double"], "requires leadership: adept"),
        (["third_eye"], "requires unarmed"),
        (["hardy", "evasive", "nimble", "gouge"], "4 passive perks"),
        (["true_grit", "hamstring", "mine", "berserker"], "4 active perks"),
    ],
)
def test_check_warns_of_a_build_that_breaks_the_rules(perks, warning):
    (text,) = checked(adept(*perks, weapon_skills={})).warnings
    assert warning in text


@pytest.mark.parametrize(
    ("perk", "advice"),
    [("hardie", "hardy"), ("poisoner", "poisoner: POISON"), ("pack_animal: wlf", "wolf")],
)
def test_a_mistaken_perk_is_refused_with_advice(perk, advice):
    with pytest.raises(affray.InputError, match=advice):
        checked(adept(perk))
