"""Sentences for actions, reactions and moves, and for actions that come to nothing."""

from __future__ import annotations

from affray.results.rows import Row, words
from affray.results.sentences.parts import aside, filled, on_target

_TRIED_ON_ANOTHER = """disarm distract enthuse grapple intimidate outflank outmanoeuvre pin push
shove slow stabilise taunt throw trip""".split()  # noqa: SIM905
# An action that is not here is a perk's, a feature's or a user's, and is told by its name.
ACTIONS = {
    **{verb: f"tries to {verb} [{{target}}|someone]" for verb in _TRIED_ON_ANOTHER},
    "action_surge": "uses Action Surge",
    "aid": "aids [{target}|an ally]",
    "alert": "alerts [{target}|its allies]",
    "anticipate": "anticipates its foes",
    "apply_poison": "poisons its weapon",
    "approach": "approaches [{target}|its foes]",
    "assist": "assists [{target}|its allies]",
    "at_the_double": "urges its allies on at the double",
    "attack": "takes the Attack action[ against {target}][, with {detail}]",
    "attack_recklessly": "attacks recklessly",
    "borrow_perk": "borrows [the perk {detail}|a perk]",
    "break_choke": "tries to break the choke[ of {target}]",
    "break_cover": "tries to break [the cover of {target}|cover]",
    "break_free": "tries to break free",
    "call_on_virtue": "calls on a virtue[, to be {detail}]",
    "cast": "casts [{detail}|a spell][ at {target}]",
    "change_stance": "changes its stance[ to {detail}]",
    "change_weapon": "changes [to its {detail}|weapons]",
    "charge": "charges[ {target}]",
    "choke": "chokes [{target}|its foe]",
    "concentrate": "concentrates",
    "consume_life": "consumes the life of [{target}|a foe]",
    "cower": "cowers",
    "crawl": "crawls",
    "crush": "crushes [{target}|its foe]",
    "dash": "dashes[ as a {detail}]",
    "defensive_stance": "takes a defensive stance",
    "detect": "looks for hidden foes",
    "dirty_trick": "tries a dirty trick[ on {target}]",
    "discard": "throws down its [{detail}|weapon]",
    "disengage": "disengages",
    "dismount": "dismounts",
    "diversion": "tries to divert [{target}|its foes]",
    "divine_intervention": "calls for Divine Intervention",
    "dodge": "dodges",
    "dodge_roll": "rolls to dodge",
    "drag": "drags [{target}|its foe]",
    "draw": "draws its [{detail}|weapon]",
    "drop_prone": "drops prone",
    "escape": "tries to break free[ from {target}]",
    "feint": "feints[ at {target}]",
    "fetch": "goes to fetch its [{detail}|weapon]",
    "finish_off": "tries to finish off [{target}|a foe]",
    "first_aid": "gives first aid to [{target}|itself]",
    "flee": "flees",
    "go_prone": "goes prone",
    "hasted_attack": "hastily attacks[ {target}][ with {detail}]",
    "help": "helps its allies[ against {target}]",
    "hide": "tries to hide[ as a {detail}]",
    "hold": "holds its action",
    "inspire": "tries to inspire [{target}|its allies]",
    "instinctive_pounce": "pounces",
    "interact": "uses an item[ ({detail})][ on {target}]",
    "jump": "jumps",
    "kick_up": "tries to kick up to its feet",
    "knock_prone": "tries to knock down [{target}|its foe]",
    "lay_on_hands": "lays hands on [{target}|itself]",
    "move": "moves",
    "multiattack": "makes a multiattack[ on {target}]",
    "now_for_wrath": "rouses its allies to wrath",
    "open_door": "goes to open a door",
    "pick_up": "picks up its [{detail}|weapon]",
    "prepare_attack": "prepares an attack[ on {target}]",
    "preserve_life": "uses Preserve Life",
    "put_out_flames": "puts out [the flames on {target}|its flames]",
    "reach_ally": "goes to [{target}|an ally]",
    "ready": "readies an attack[ with {detail}]",
    "reassess": "reassesses the fight",
    "release": "lets go[ of {target}]",
    "reload": "reloads[ its {detail}]",
    "remedy": "uses [{detail}|a remedy] on [{target}|itself]",
    "retreat": "tries to retreat",
    "reverse": "reverses the hold[ of {target}]",
    "run": "runs",
    "sayonara": "says Sayonara",
    "search": "searches for hidden foes",
    "shield_wall": "forms a shield wall",
    "shrug_off": "tries to shrug off an injury",
    "snap_out_of_it": "tries to snap [{target}|itself] out of it",
    "spare_the_dying": "casts Spare the Dying[ on {target}]",
    "stand": "stands up",
    "staunch": "staunches [the bleeding of {target}|its bleeding]",
    "step": "takes a step[ against {target}]",
    "step_of_the_wind": "uses Step of the Wind",
    "swap_weapon": "swaps [to its {detail}|weapons]",
    "take_cover": "takes cover",
    "triage": "gives triage to [{target}|itself]",
    "unjam": "tries to unjam its [{detail}|weapon]",
    "wake": "wakes [{target}|an ally]",
    "walk": "walks",
}
REACTIONS = {
    "ability": "reacts",  # the next row names it
    "all_out_defence": "reacts with an all-out defence",
    "attack_of_opportunity": "makes an attack of opportunity[ on {target}]",
    "change_actions": "changes the actions that it declared",
    "counter_attack": "makes a counter-attack[ on {target}]",
    "desperate_effort": "makes a desperate effort",
    "effort": "makes an effort",
    "exploit_weakness": "exploits a weakness[ of {target}]",
    "heroic_point": "spends a heroic point",
    "inspire": "tries to inspire [{target}|an ally]",
    "keep_em_down": "tries to keep [{target}|its foe] down",
    "lend_a_hand": "lends [{target} |]a hand",
    "let_go": "lets go[ of {target}]",
    "pivot": "pivots[ to face {target}]",
    "prepared_attack": "makes its prepared attack[ on {target}]",
    "raise_result": "raises the result of its roll[ against {target}]",
    "raise_shield": "raises its shield",
    "readied_attack": "makes its readied attack[ on {target}]",
    "rise": "rises to keep fighting",
    "sacrifice_armour": "sacrifices some of its armour",
    "spend_guard": "spends its guard",
}
_AIMS = {
    "advance": "to advance",
    "withdraw": "to withdraw",
    "hold_back": "with care",
    "long_shot": "for a long shot",
    "cover": "for cover",
    "out_of_sight": "to be out of sight",
    "high_ground": "for the high ground",
    "shadow": "for the shadows",
    "safety": "for safety",
    "objective": "for its objective",
    "chokepoint": "to hold a narrow way",
    "help": "to help an ally",
    "fly_high": "to get out of reach",
}
LAPSES = {
    "interrupted": "it has been interrupted",
    "no_dice": "it has no dice left",
    "no_need": "there is no longer any need",
    "no_way": "there is no way through",
    "out_of_place": "it is not where it meant to be",
    "out_of_range": "its target is out of range",
    "spent": "it can no longer pay for it",
    "unable": "it is no longer able",
}
_AT_ALTITUDE = {
    "ground": "is on the ground",
    "in_reach": "is flying low",
    "high": "is flying high",
    "underground": "is underground",
}
_WAYS = {
    "fly": "flying",
    "burrow": "burrowing",
    "climb": "climbing",
    "swim": "swimming",
    "phase": "phasing",
}
FORCED_MOVES = {"pushed": "is pushed", "pulled": "is pulled", "carried": "is carried"}
_MOVES = FORCED_MOVES | {
    "dragged": "is dragged",
    "fall": "tumbles",
    "leap": "leaps",
    "slip_away": "slips away",
    "step_aside": "steps aside",
    "step_back": "steps back",
    "teleported": "teleports",
}


def action(event: Row) -> str:
    aim, has_moved = _AIMS.get(event["detail"]), event["to_cell"] is not None
    if aim and not has_moved:
        return f"{event['actor']} starts to move {aim}"
    template = ACTIONS.get(event["name"])
    # On a move, a detail only names the weapon in mind.
    told = event | {"detail": None} if has_moved else event
    predicate = filled(template, told) if template else _by_name("uses", told)
    if not has_moved:
        return f"{event['actor']} {predicate}"
    way = f"from {event['from_cell']} to {event['to_cell']}{f' {aim}' if aim else ''}"
    return f"{event['actor']} {predicate}{', ' if ' ' in predicate else ' '}{way}"


def reaction(event: Row) -> str:
    template = REACTIONS.get(event["name"])
    predicate = filled(template, event) if template else _by_name("reacts with", event)
    return f"{event['actor']} {predicate}"


def _by_name(verb: str, event: Row) -> str:
    return f"{verb} {words(event['name'])}{on_target(event)}{aside(event)}"


def ability(event: Row) -> str:
    aim = "" if event["to_cell"] is None else f", aimed at {event['to_cell']}"
    return f"{event['actor']} uses {event['name']}{on_target(event)}{aim}"


def lapse(event: Row) -> str:
    actor, name, why = event["actor"], event["name"], event["detail"]
    if why == "countered":
        return f"{actor}'s {name} is countered"
    special = {
        ("await", "out_of_range"): "waits in vain for its target",
        ("ability", "spent"): "can no longer pay for its ability",
        ("break_free", "no_need"): "is already free",
        ("open_door", "no_need"): "finds the door open",
        ("open_door", "out_of_place"): "is not at the door",
    }.get((name, why))
    if special:
        return f"{actor} {special}, and loses its action"
    return f"{actor} loses its action ({words(name)}), since {LAPSES.get(why, words(why))}"


def move(event: Row) -> str:
    verb = _MOVES.get(event["name"], "moves")
    return f"{event['actor']} {verb} from {event['from_cell']} to {event['to_cell']}"


def altitude(event: Row) -> str:
    return f"{event['actor']} {_AT_ALTITUDE[event['name']]}"


def manner_of(steps: list[Row]) -> str:
    """The end of a move's sentence: how the unit went, and its last change of altitude."""
    ways = dict.fromkeys(_WAYS[step["name"]] for step in steps if step["name"] in _WAYS)
    altitudes = [step["name"] for step in steps if step["kind"] == "altitude"]
    if altitudes[-1:] in (["in_reach"], ["high"]):
        ways.pop("flying", None)
    text = f", {' and '.join(ways)}" if ways else ""
    return text + (f", and {_AT_ALTITUDE[altitudes[-1]]}" if altitudes else "")


def door(event: Row) -> str:
    return f"{event['actor']} opens the door between {event['from_cell']} and {event['to_cell']}"
