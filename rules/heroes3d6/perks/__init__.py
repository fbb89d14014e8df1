"""The perks and upgrades of §6.3 to §6.11: a file for each section. They run interpreted."""

from affray.rules.heroes3d6.perks import (
    defence,
    leadership,
    martial_arts,
    mastery,
    miscellaneous,
    mobility,
    offence,
    skills,
    sneaky_tricks,
)

_FILES = (
    defence,
    offence,
    leadership,
    martial_arts,
    mastery,
    miscellaneous,
    mobility,
    skills,
    sneaky_tricks,
)
PERKS = {perk.name: perk for file in _FILES for perk in file.SECTION.perks}
