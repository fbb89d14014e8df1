"""The state of a training, and the folder beside the policy that keeps it."""

from __future__ import annotations

import json
import os
import time
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from affray.agents.loading.built_in import built_in
from affray.agents.loading.policy_file import ADVISER, LAYERS, Parameters, PolicyFile, pack, unpack
from affray.results.folder import MANIFEST, RunFolder, decode, encode, part_name
from affray.results.locks import LOCK, Lock
from affray.results.wording import listed
from affray.runner.manifest import TRAIN, Manifest
from affray.sim.spec.errors import InputError
from affray.training.learner import Learner
from affray.training.network import Floats

CURVE = "curve"
_SECONDS_BETWEEN = 15
_CHECKPOINT = "checkpoint.npz"
_CURVE_SCHEMA = pa.schema(
    [
        ("iteration", pa.int32()),
        ("phase", pa.string()),
        ("seconds", pa.float64()),
        *((name, pa.int64()) for name in ("battles", "decisions", "won", "lost", "drawn")),
        *(
            (name, pa.float64())
            for name in ("rate", "low", "high", "likelihood", "entropy", "value_error")
        ),
    ]
)


@dataclass
class TrainingState:
    """Everything needed to resume a training."""

    seed: int
    learner: Learner
    playing: Parameters  # in the next iteration, which starts before the last is learned from
    snapshots: list[Parameters] = field(default_factory=list)
    curve: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def start(cls, seed: int, teacher: str | None) -> TrainingState:
        learner = Learner(seed, teacher == ADVISER)
        return cls(seed, learner, learner.actor.net)

    def copy(self) -> TrainingState:
        return replace(self, learner=deepcopy(self.learner), curve=self.curve.copy())

    def total(self, key: str) -> Any:
        return self.curve[-1][key] if self.curve else 0


def folder_for(policy: Path) -> Path:
    return policy.with_suffix(".training")


def _widened(layer: Floats, like: Floats) -> Floats:
    """A layer with zeros for the columns that were added since it was stored."""
    wide = np.zeros_like(like)
    wide[: len(layer)] = layer
    return wide


class Checkpoints:
    """A training's folder. `latest` is the state after the last whole iteration, saved or not."""

    def __init__(self, policy: Path, question: dict[str, Any]) -> None:
        self.policy = policy
        self.latest: TrainingState | None = None
        self._saved_at = time.monotonic()
        self.question = json.loads(json.dumps(question))
        self.path = folder_for(policy)
        self.folder = RunFolder(self.path)

    def lock(self) -> Lock:
        return Lock(self.folder.storage)

    def _is_ours(self) -> bool:
        return (
            os.path.isfile(self.path / MANIFEST)
            and self.folder.read_manifest().get("kind") == TRAIN
        )

    def claim(self, seed: int, overwrite: bool) -> TrainingState:
        path = self.path
        is_used = os.path.isdir(path) and any(each.name != LOCK for each in path.iterdir())
        if is_used and not self._is_ours():
            raise InputError(f"{path}: this folder holds other files; choose another --out")
        if os.path.isdir(self.policy):
            raise InputError(f"{self.policy}: this is a folder; choose another --out")
        if (is_used or os.path.lexists(self.policy)) and not overwrite:
            raise InputError(
                f"{path if is_used else self.policy} is already there; "
                "add --resume or --overwrite, or choose another --out"
            )
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"{path}: cannot write there: {error.strerror}; choose another --out"
            ) from None
        return TrainingState.start(seed, self.question["teacher"])

    def note(self, state: TrainingState) -> None:
        self.latest = state.copy()
        if time.monotonic() - self._saved_at > _SECONDS_BETWEEN:
            self.save(state)
            self._saved_at = time.monotonic()

    def save(self, state: TrainingState, summary: dict[str, Any] | None = None) -> None:
        """Write the checkpoint and the policy, once there is an iteration to replace an old one."""
        if not state.curve:
            return
        learner = state.learner
        nets = {"average": learner.average, "playing": state.playing}
        nets |= {f"self{number}": net for number, net in enumerate(state.snapshots)}
        for name, adam in (("actor", learner.actor), ("critic", learner.critic)):
            nets |= {name: adam.net, f"{name}_means": adam.means, f"{name}_squares": adam.squares}
        header = {
            "question": self.question,
            "seed": state.seed,
            "steps": [learner.actor.steps, learner.critic.steps, learner.improvements],
            "selves": len(state.snapshots),
        }
        curve = encode(pa.Table.from_pylist(state.curve, _CURVE_SCHEMA))
        arrays = {f"{name}.{layer}": net[layer] for name, net in nets.items() for layer in LAYERS}
        arrays |= {"state": json.dumps(header), CURVE: np.frombuffer(curve, np.uint8)}  # type: ignore[dict-item]
        manifest = Manifest(kind=TRAIN, seed=state.seed, question=self.question, summary=summary)
        self.folder.write_manifest(replace(manifest, complete=summary is not None).as_json())
        self.folder.write({_CHECKPOINT: pack(arrays), part_name(CURVE, 0, 0): curve})
        about = {
            "scenarios": self.question["sources"],
            "seed": state.seed,
            "battles": state.total("battles"),
            "adviser": f"{ADVISER} {built_in(ADVISER).version}",
        }
        self.folder.write({f"../{self.policy.name}": PolicyFile.of(learner.average, about).content})

    def load(self) -> TrainingState:
        path = self.path / _CHECKPOINT
        if not self._is_ours():
            raise InputError(f"--resume: there is no training in {self.path}; leave it out")
        try:
            arrays = unpack(path.read_bytes())
            header = json.loads(str(arrays["state"]))

            learner = TrainingState.start(header["seed"], self.question["teacher"]).learner
            actor, critic = learner.actor.net, learner.critic.net

            def net(name: str) -> Parameters:
                like = critic if name.startswith("critic") else actor
                return {layer: _widened(arrays[f"{name}.{layer}"], like[layer]) for layer in LAYERS}

            learner.average = net("average")
            learner.actor.steps, learner.critic.steps, learner.improvements = header["steps"]
            for name, adam in (("actor", learner.actor), ("critic", learner.critic)):
                adam.net, adam.means, adam.squares = (
                    net(name + part) for part in ("", "_means", "_squares")
                )
            snapshots = [net(f"self{number}") for number in range(header["selves"])]
            curve = decode(arrays[CURVE].tobytes()).to_pylist()
        except (OSError, ValueError, KeyError):
            raise InputError(
                f"{path}: this file is gone or damaged; start again with --overwrite"
            ) from None
        earlier = {"bestiaries": []} | header["question"]  # release 1.0 had none
        changed = [key for key in self.question if self.question[key] != earlier[key]]
        if changed:
            raise InputError(
                f"--resume: this training differs in its {listed(changed)}; "
                "repeat its command, or choose another --out"
            )
        return TrainingState(header["seed"], learner, net("playing"), snapshots, curve)
