"""The attacks of one of Cairn's stat lines, as weapons of Terra."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from affray.scenarios.importers.printed_dice import RANGE, range_as_dice

LONGEST_NAME = 6  # in words
_DICE = re.compile(
    r"(?<!\w)\d{0,2}d\d{1,3}(?: ?[+&] ?\d{0,2}d\d{1,3})*( ?[+-] ?\d{1,3})?(?!\w)", re.I | re.A
)
_QUALITIES = {
    "blast": r"\bblast\b",
    "ignores_armour": r"\b(?:ignor\w+|bypass\w*) (?:all )?armou?r\b|\barmou?r[ -]piercing\b",
    "impaired": r"\bimpaired\b",
    "enhanced": r"\benhanced\b",
}
_CONDITION = re.compile(r"\b(?:if|when|while|unless|against|vs|on|once|in|not?)\b", re.IGNORECASE)
_RANGES = {  # in cells
    12: r"\b(?:(?:long|short|cross|great|war)?bows?|rifle|musket|arrows?)\b",
    6: r"\b(?:slings?|pistols?|\w*gun|darts?|javelins?|thrown?|throwing|ranged)\b",
}
_LABEL = re.compile(r"(?i)\b(?:attacks?|weapons?|damage|gear|equipment|inventory|items) ?:")
_RANGED_DAMAGE = re.compile(rf"(?<=\(){RANGE}(?=[,;)]| d(?:amage|mg)\b)")
# Dice of something else than damage, as of a potion or a purse.
_NO_DAMAGE = re.compile(
    r"(?i)\b(?:heal|restor|regain|recover)\w*[^()]*d\d|d\d+ (?:uses?|doses?|charges?|rounds?|turns?"
    r"|hours?|days?|[gsc]p|gold|coins?)\b|^(?:gold|coins?|gold pieces|rations)\W*\d*d\d"
)
_SENTENCE = re.compile(r"(?i)\b(?:it|they|he|she|is|are|can|if|when|critical|target|victim)\b")


def has_attack(text: str) -> bool:
    return has_dice(text) or _RANGED_DAMAGE.search(text) is not None


def lists_weapons(text: str) -> bool:
    """Whether a line is gear with a weapon among it, and not a sentence with dice in it."""
    pieces = list(_attacks(text))
    names = [piece.partition("(")[0] for piece in pieces]
    is_list = all(len(name.split()) <= LONGEST_NAME for name in names)
    return is_list and not any(map(_SENTENCE.search, names)) and any(map(_is_weapon, pieces))


def _is_weapon(piece: str) -> bool:
    is_whole = piece.endswith(")") or re.fullmatch(r"[^()\d]+[\dd+ ]+(?:damage)?", piece, re.I)
    return bool(is_whole) and has_attack(piece) and not _NO_DAMAGE.search(piece)


def has_dice(text: str) -> bool:
    return _DICE.search(text) is not None


def _pieces(text: str) -> list[list[str]]:
    """Split text outside brackets, at commas and the like, and after a bracket that holds dice.

    Pieces that "or" joins stay in one list.
    """
    lists, depth = [[""]], 0
    text = text.replace("[", "(").replace("]", ")")
    for token in re.split(r"([(),;|]|(?<!\d)/|\bor\b|\band\b)", text):
        last = lists[-1][-1]
        is_joint = token in (",", ";", "|", "/", "or") or (token == "and" and has_dice(last))
        is_next = last.endswith(")") and has_dice(last) and re.search(r"\w", token)
        if depth == 0 and token in ("or", "/"):
            lists[-1].append("")
        elif depth == 0 and (is_joint or is_next):
            lists.append([""])
        if depth > 0 or not (is_joint or token == ")"):
            lists[-1][-1] += token
        depth = max(0, depth + (token == "(") - (token == ")"))
    return [[each.strip(" -+&:.") for each in pieces if re.search(r"\w", each)] for pieces in lists]


def _attacks(text: str) -> Iterator[str]:
    """Each attack in a text. In "dagger or pistol (d6)", both weapons get the die."""
    for pieces in _pieces(_LABEL.sub("", text)):
        for piece in pieces:
            is_bare = "(" not in piece and not has_dice(piece) and "(" in pieces[-1]
            yield f"{piece} ({pieces[-1].partition('(')[2]}" if is_bare else piece


def weapons_in(text: str, notes: list[str]) -> list[dict[str, Any]]:
    """The weapons in a text. What is left out or guessed is added to `notes`."""
    weapons: list[dict[str, Any]] = []
    for piece in _attacks(_RANGED_DAMAGE.sub(lambda ends: range_as_dice(ends[0], notes), text)):
        dice = None if _NO_DAMAGE.search(piece) else _DICE.search(piece)
        name, _, aside = piece.partition("(")
        is_bracketed = dice is not None and dice.start() > len(name)
        # One with a condition, such as "blast on a charge", is not played.
        qualities = {
            key: True
            for part in re.split(r"[,;()]", aside if is_bracketed else piece)
            for key, pattern in _QUALITIES.items()
            if re.search(pattern, part, re.IGNORECASE) and not _CONDITION.search(part)
        }
        name = _without_terms(name) if not is_bracketed else name.strip(" :-")
        if dice is None and qualities and weapons and not name:
            weapons[-1] |= qualities
        elif dice is None or len(name.split()) > LONGEST_NAME or re.search(r"\d/", name):
            notes.append(f"not played: {piece}")
        else:
            if re.search(r"(?<![\w+])\d+ ?\(\d*d\d", piece, re.IGNORECASE):
                notes.append(f"the number before the dice is not their average, in: {piece}")
            name = _unused(name.lower() or "attack", [weapon["name"] for weapon in weapons])
            weapons.append({"name": name, "damage": _damage(dice, name, notes)} | qualities)
            reach = next((n for n, words in _RANGES.items() if re.search(words, piece, re.I)), None)
            if reach is not None:
                weapons[-1]["range"] = reach
                notes.append(f"{name} is taken to reach {reach} cells")
            left = _without_terms(aside).replace("ranged", "").strip(" ,")
            if left or len(_DICE.findall(piece)) > 1:
                notes.append(f"not played in full: {piece}")
    return weapons


def _without_terms(text: str) -> str:
    text = re.sub(
        "|".join([*_QUALITIES.values(), r"\b(?:damage|dmg)\b"]), "", _DICE.sub("", text), flags=re.I
    )
    return " ".join(text.split()).strip(" ,;:()-")


def _unused(name: str, taken: list[str]) -> str:
    return name if name not in taken else f"{name} {len(taken) + 1}"


def _damage(dice: re.Match[str], name: str, notes: list[str]) -> str:
    terms = re.findall(r"(\d*)d(\d+)", dice[0].lower())
    damage = "+".join(f"d{sides}" for count, sides in terms for _ in range(int(count or 1) or 1))
    if dice[1] or any(int(count or 1) != 1 for count, _ in terms):
        notes.append(f"Terra adds nothing to a die, so {name}'s {dice[0]} is read as {damage}")
    return damage
