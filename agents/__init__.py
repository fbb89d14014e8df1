"""The built-in agents. None of them names a rule system."""

from affray.agents.basic import Basic
from affray.agents.chance import Random
from affray.sim.decisions import Agent

BUILT_IN: dict[str, Agent] = {agent.name: agent for agent in (Basic(), Random())}
DESCRIPTIONS = {
    "basic": "walks up to the nearest foe and attacks it with its first weapon",
    "random": "picks evenly among the options of every decision",
}
DEFAULT = "basic"
