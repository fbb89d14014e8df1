"""Making an agent from its name, such as `brute(skill=0.5)`."""

from __future__ import annotations

import os
from collections.abc import Mapping

from affray.agents.loading import custom
from affray.agents.loading.built_in import DEFAULT, DESCRIPTIONS, POLICY, SEARCH, built_in
from affray.agents.loading.policy_file import PolicyFile, is_policy_name
from affray.agents.loading.policy_names import guided_name, split_agent
from affray.agents.loading.tactics import build_lines
from affray.agents.scripted.agent import Scripted
from affray.scenarios.schema import Tactics
from affray.sim.core.decisions import Agent
from affray.sim.core.encounter import Encounter
from affray.sim.spec import plugins
from affray.sim.spec.schema import suggest


class AgentFactory:
    """The agents of one encounter, each made once.

    `objects` are users' own agents and policies. A search's guide goes by the search's name.
    """

    def __init__(
        self, encounter: Encounter, tactics: Mapping[str, Tactics], objects: Mapping[str, object]
    ) -> None:
        self.encounter = encounter
        self.tactics = tactics
        self.objects = objects
        self.agents: dict[str, Agent] = {}

    def agent(self, name: str) -> Agent:
        """The agent of that name. A ValueError says what is wrong with the name."""
        return self._remembered(name, ())

    def _remembered(self, name: str, chain: tuple[str, ...]) -> Agent:
        if name in chain:
            raise ValueError(f"{' falls back on '.join([*chain, name])}; break the cycle")
        if name not in self.agents:
            self.agents[name] = self._make(name, {}, chain)
        return self.agents[name]

    def _make(self, name: str, changes: Mapping[str, object], chain: tuple[str, ...]) -> Agent:
        found = self.objects.get(name)
        if isinstance(found, PolicyFile) and is_policy_name(name):
            if changes:
                raise ValueError("a trained policy has no settings")
            return found.agent(name)
        if found is not None and not isinstance(found, PolicyFile):
            return custom.adapt(name, found)
        if name in self.tactics:
            tactics = self.tactics[name]
            fallback = tactics.fallback or DEFAULT
            if fallback in self.tactics and tactics.settings:
                raise ValueError(f"tactics have no settings; put them in {fallback!r} itself")
            agent = (
                self._remembered(fallback, (*chain, name))
                if fallback in self.tactics
                else self._make(fallback, tactics.settings, chain)
            )
            return Scripted(name, build_lines(tactics, self.encounter), agent)
        kind, settings = split_agent(name)
        settings |= changes
        if kind in DESCRIPTIONS:
            if kind in plugins.names(plugins.AGENTS):
                raise ValueError(
                    f"a plugin's agent is also called {kind!r}; give it another `name`"
                )
            is_guided = kind == SEARCH and POLICY in settings
            guide = self._guide(guided_name(name, changes), settings[POLICY]) if is_guided else None
            return built_in(kind, settings, name, guide)
        if is_policy_name(kind):
            raise ValueError("a trained policy has no settings")
        if kind in self.tactics:
            raise ValueError(f"tactics take no settings here; use --set tactics.{kind}.settings")
        own_kind = plugins.find(plugins.AGENTS, kind)
        if own_kind is None:
            known = [*DESCRIPTIONS, *self.tactics, *plugins.names(plugins.AGENTS)]
            known += [f"{kind}.npz"] * os.path.isfile(f"{kind}.npz")
            raise ValueError(f"unknown agent {kind!r}; {suggest(kind, known)} {plugins.TO_ADD}")
        if not custom.is_agent(own_kind):
            raise ValueError(f"{kind!r} is not a class with a `choose` method; give it one")
        return custom.adapt(name, plugins.instantiate(own_kind, settings))

    def _guide(self, name: str, path: object) -> Agent:
        found = self.objects.get(name)
        if not (isinstance(path, str) and is_policy_name(path) and isinstance(found, PolicyFile)):
            raise ValueError(
                f"{POLICY} is a file that `affray train` wrote, such as bot.npz, not {path!r:.100}"
            )
        return found.agent(path)
