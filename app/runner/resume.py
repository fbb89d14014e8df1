"""Whether what is asked now is what a folder's run was asked."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from affray.results.folder import RunFolder
from affray.sim.spec.errors import InputError

# Of a run's manifest, or of a variant's.
SAME_BATTLES = ("seed", "rules", "house_rules", "scenario", "agents", "policies")
_MOST_NAMED = 5


def check_unchanged(
    folder: RunFolder, earlier: Mapping[str, Any], now: Mapping[str, Any], keys: tuple[str, ...]
) -> None:
    then, asked = ({key: each.get(key) for key in keys} for each in (earlier, now))
    found = list(islice(_differences(then, json.loads(json.dumps(asked)), ""), _MOST_NAMED))
    if found:
        raise refusal(folder, "; ".join(found))


def refusal(folder: RunFolder, difference: str) -> InputError:
    return InputError(
        f"--resume: this is not the run in {folder}: {difference}. "
        "Ask as it was asked, or choose another --out"
    )


def _differences(then: Any, now: Any, path: str) -> Iterator[str]:
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        then, now = dict(enumerate(then)), dict(enumerate(now))
    if isinstance(then, dict) and isinstance(now, dict):
        for key in {**then, **now}:
            yield from _differences(then.get(key), now.get(key), f"{path}.{key}".lstrip("."))
        if then == now and list(then) != list(now) and path.endswith(("sides", "units", "areas")):
            yield f"{path} are in another order"
    elif then != now:
        told = ("not given" if each is None else f"{json.dumps(each):.60}" for each in (then, now))
        yield "{} was {}, and is now {}".format(path, *told)
