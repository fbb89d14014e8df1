"""The result of a training, and its table for the terminal."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

import pyarrow as pa
from rich.console import Group, RenderableType
from rich.text import Text

from affray.api.folder_result import FolderResult
from affray.results.display import table
from affray.results.training_tests import tested_in
from affray.results.wording import plural, with_interval
from affray.runner.manifest import TRAIN
from affray.training.checkpoints import CURVE


class Training(FolderResult):
    """A finished training, opened from the folder beside its policy."""

    _kind = TRAIN

    @property
    def policy(self) -> Path:
        return Path(self.folder).with_name(Path(self.summary["policy"]).name)

    @cached_property
    def curve(self) -> pa.Table:
        return self._folder.read(CURVE)

    def __rich__(self) -> RenderableType:
        summary = self.summary
        heading = (
            f"{summary['policy']}: trained on {plural(summary['battles'], 'battle')} in "
            f"{summary['seconds'] / 60:.1f} minutes, "
            f"seed {summary['seed']}, {summary['engine']} engine"
        )
        tests = table(
            ("Scenario", "Against", "Wins", "Won", "Lost", "Drawn"),
            (
                (
                    tested_in(row),
                    row["against"],
                    with_interval(row),
                    *(f"{row[key]:,}" for key in ("won", "lost", "drawn")),
                )
                for row in summary["tests"]
            ),
            text_columns=2,
        )
        note = "Shares of decided battles, with 95% intervals, on dice that it did not train on."
        return Group(Text(heading), "", tests, "", Text(note))
