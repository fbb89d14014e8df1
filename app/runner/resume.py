"""Checking a plan against the folder that `--resume` names."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from affray.results.folder import VARIANTS, RunFolder
from affray.runner.manifest import Json
from affray.runner.plan import RunPlan, VariantPlan
from affray.runner.store import ShardStore
from affray.sim.spec.errors import InputError

_SAME_BATTLES = ("seed", "rules", "house_rules", "scenario", "agents", "policies")
_MOST_NAMED = 5


def check_resumable(plan: RunPlan, store: ShardStore, earlier: Json) -> list[Json]:
    """Refuse a plan that is not the folder's, and return the earlier manifest's variants."""
    folder, rule = store.folder, plan.rule
    now = plan.manifest(folder).as_json()
    _check_same(folder, earlier, now, ("kind", "seed", "log", "question"))
    if rule is not None and "extent" in earlier:
        then = earlier["extent"]["precision"]
        # A run can go on to a finer precision, but a study's steps depend on its own.
        is_finer = not plan.is_study and then and rule.precision and rule.precision < then
        if rule.precision != then and not is_finer:
            raise _refusal(folder, f"--precision was {then or 'not given'}")
    variants: list[Json] = earlier[VARIANTS] if plan.is_study else [earlier]
    for stored, variant in zip(variants, plan.variants, strict=False):
        check_same_battles(folder, stored, variant)
    reach = max((first + count for (_, first), count in store.stored.items()), default=0)
    if rule is not None and reach > rule.most:
        raise _refusal(folder, f"it has battles up to {reach:,}, and -n allows {rule.most:,}")
    return variants


def check_same_battles(folder: RunFolder, stored: Json, variant: VariantPlan) -> None:
    _check_same(folder, stored, variant.manifest().as_json(), _SAME_BATTLES)


def _check_same(folder: RunFolder, earlier: Json, now: Json, keys: tuple[str, ...]) -> None:
    then, asked = ({key: each.get(key) for key in keys} for each in (earlier, now))
    found = list(islice(_differences(then, json.loads(json.dumps(asked)), ""), _MOST_NAMED))
    if found:
        raise _refusal(folder, "; ".join(found))


def _refusal(folder: RunFolder, difference: str) -> InputError:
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
        values = (
            "not given" if each is None else f"{json.dumps(each):.60}" for each in (then, now)
        )
        yield "{} was {}, and is now {}".format(path, *values)
