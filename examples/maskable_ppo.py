"""MaskablePPO with one scorer for every option row. It needs sb3-contrib, and so PyTorch.

usage: python maskable_ppo.py [SCENARIO] [--steps N] [--opponent AGENT] [--seed S]

A usual policy has weights for each action's number. Here a number means another option at each
step, so a single network scores each row, and the scores are the logits.
"""

import argparse

import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableMultiInputActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import DummyVecEnv
from torch import nn

import affray

WIDTH = 64


class RowScorer(BaseFeaturesExtractor):
    """Its features are each row's score, and then the situation, for the critic."""

    def __init__(self, space):
        rows, columns = space["options"].shape
        (facts,) = space["situation"].shape
        super().__init__(space, rows + facts)
        self.of_row, self.of_situation = nn.Linear(columns, WIDTH), nn.Linear(facts, WIDTH)
        self.score = nn.Linear(WIDTH, 1)

    def forward(self, seen):
        hidden = self.of_row(seen["options"]) + self.of_situation(seen["situation"])[:, None]
        return torch.cat([self.score(hidden.relu())[..., 0], seen["situation"]], dim=1)


class Heads(nn.Module):
    def __init__(self, rows, facts):
        super().__init__()
        self.latent_dim_pi, self.latent_dim_vf = rows, WIDTH
        self.critic = nn.Sequential(nn.Linear(facts, WIDTH), nn.Tanh())

    def forward_actor(self, features):
        return features[:, : self.latent_dim_pi]

    def forward_critic(self, features):
        return self.critic(features[:, self.latent_dim_pi :])

    def forward(self, features):
        return self.forward_actor(features), self.forward_critic(features)


class RowPolicy(MaskableMultiInputActorCriticPolicy):
    def __init__(self, *arguments, **keywords):
        keywords |= {"features_extractor_class": RowScorer, "ortho_init": False}
        super().__init__(*arguments, **keywords)
        self.action_net = nn.Identity()

    def _build_mlp_extractor(self):
        rows = int(self.action_space.n)
        self.mlp_extractor = Heads(rows, self.features_dim - rows)


def evaluate(choose, environment, battles, seed):
    winners = []
    for battle in range(battles):
        seen, info = environment.reset(seed=seed, options={"battle": battle})
        while "winner" not in info:
            seen, _, _, _, info = environment.step(choose(seen))
        winners.append(info["winner"])
    won, drawn = winners.count(environment.side), winners.count("")
    return f"won {won}, lost {battles - won - drawn}, drew {drawn}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", default="terra-arena")
    parser.add_argument("--steps", type=int, default=60_000)
    parser.add_argument("--opponent", default="random")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(1)

    def make():
        return affray.gym_env(arguments.scenario, opponent=arguments.opponent, shaping=0.5)

    model = MaskablePPO(
        RowPolicy,
        DummyVecEnv([make] * 8),
        n_steps=256,
        batch_size=256,
        n_epochs=4,
        learning_rate=0.002,
        seed=arguments.seed,
    )

    def choose(seen):
        return model.predict(seen, action_masks=seen["action_mask"])[0]

    unseen = arguments.seed + 1000
    print("Before:", evaluate(choose, make(), 200, unseen))
    model.learn(arguments.steps)
    print("After:", evaluate(choose, make(), 200, unseen))


if __name__ == "__main__":
    main()
