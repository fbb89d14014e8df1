"""Keyed streams of dice: every roll is a function of seed, battle, owner and purpose."""

from __future__ import annotations

from hashlib import blake2b
from typing import Final, final

from mypy_extensions import i64, mypyc_attr

# What a die is rolled for. With a stream for each, one more attack in a variant
# leaves the unit's other dice as they were.
SETUP: Final = 0
ORDER: Final = 1
ATTACK: Final = 2
DEFENCE: Final = 3
DAMAGE: Final = 4
CHECK: Final = 5
SURVIVAL: Final = 6
MORALE: Final = 7
PURPOSES: Final = 8

# Every word is masked to 32 bits and every multiplier is below 2**31: an i64 that
# overflowed would wrap when compiled and grow when interpreted.
MASK: Final = 0xFFFFFFFF


def mix(word: i64) -> i64:
    """Scramble 32 bits, one to one."""
    word &= MASK
    word = ((word ^ (word >> 16)) * 0x21F0AAAD) & MASK
    word = ((word ^ (word >> 15)) * 0x735A2D97) & MASK
    return word ^ (word >> 15)


@final
class Key:
    """128 bits that stand for a name, the same on every machine."""

    def __init__(self, *names: str) -> None:
        digest = blake2b("\0".join(names).encode(), digest_size=16).digest()
        self.a: i64 = int.from_bytes(digest[0:4], "little")
        self.b: i64 = int.from_bytes(digest[4:8], "little")
        self.c: i64 = int.from_bytes(digest[8:12], "little")
        self.d: i64 = int.from_bytes(digest[12:16], "little")


@final
@mypyc_attr(acyclic=True)
class Stream:
    """The xoshiro128** generator of Blackman and Vigna."""

    def __init__(self, a: i64, b: i64, c: i64, d: i64) -> None:
        self.a = a
        self.b = b
        self.c = c
        self.d = d

    def word(self) -> i64:
        scaled = (self.b * 5) & MASK
        result = ((((scaled << 7) & MASK) | (scaled >> 25)) * 9) & MASK
        shifted = (self.b << 9) & MASK
        self.c ^= self.a
        self.d ^= self.b
        self.b ^= self.c
        self.a ^= self.d
        self.c ^= shifted
        self.d = ((self.d << 11) & MASK) | (self.d >> 21)
        return result

    def clone(self) -> Stream:
        return Stream(self.a, self.b, self.c, self.d)


@mypyc_attr(acyclic=True)
class Dice:
    """The dice of one battle. An owner is a unit or a side, by its place in `owners`."""

    def __init__(self, seed: Key, battle: int, owners: list[Key]) -> None:
        self.seed = seed
        self.battle = battle
        self.owners = owners
        self.streams: list[Stream | None] = []
        number: i64 = battle
        self.a: i64 = mix(seed.a + mix(number + 1))
        self.b: i64 = mix(seed.b + self.a)
        self.c: i64 = mix(seed.c + self.b)
        self.d: i64 = mix(seed.d + self.c)

    def roll(self, owner: int, purpose: int, sides: int) -> int:
        if not self.streams:
            unused: list[Stream | None] = [None]
            self.streams = unused * (len(self.owners) * PURPOSES)
        stream = self.streams[owner * PURPOSES + purpose]
        if stream is None:
            stream = self.streams[owner * PURPOSES + purpose] = self._start(owner, purpose)
        return int((stream.word() * i64(sides)) >> 32) + 1

    def _start(self, owner: int, purpose: i64) -> Stream:
        key = self.owners[owner]
        return Stream(
            mix(mix(self.a ^ key.a) + purpose) | 1,  # never the all-zero state
            mix(mix(self.b ^ key.b) + purpose),
            mix(mix(self.c ^ key.c) + purpose),
            mix(mix(self.d ^ key.d) + purpose),
        )

    def tiebreak(self, owner: int, occasion: int, candidate: int) -> int:
        """A random rank for breaking a tie.

        It uses up no dice, so an agent may look at options as much as it likes without
        changing the battle.
        """
        drawn = mix(mix(self.d ^ self.owners[owner].a) + i64(occasion))
        return int(mix(mix(drawn ^ self.c) + i64(candidate)) >> 2)

    def rank(self, owner: int) -> int:
        """An owner's random rank, which holds for the whole battle."""
        return int(mix(self.d ^ self.owners[owner].a) >> 2)

    def clone(self) -> Dice:
        twin = Dice(self.seed, self.battle, self.owners)
        twin.streams = [None if stream is None else stream.clone() for stream in self.streams]
        return twin


@final
@mypyc_attr(acyclic=True)
class ScriptedDice(Dice):
    """Dice that show the given faces in order, whoever rolls them: for testing rules."""

    def __init__(self, faces: list[int], owners: list[Key], battle: int = 0) -> None:
        super().__init__(Key("scripted"), battle, owners)
        self.faces = list(faces)

    def roll(self, owner: int, purpose: int, sides: int) -> int:
        if not self.faces:
            raise LookupError(f"the script has no face left for a d{sides}")
        face = self.faces.pop(0)
        if not 1 <= face <= sides:
            raise ValueError(f"the script gives {face} for a d{sides}")
        return face

    def clone(self) -> Dice:
        return ScriptedDice(self.faces, self.owners, self.battle)
