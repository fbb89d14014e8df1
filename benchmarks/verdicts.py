"""Printing what a benchmark finds."""

from collections.abc import Iterable, Iterator

Verdicts = Iterator[tuple[bool, str]]


def show(verdicts: Iterable[tuple[bool, str]]) -> int:
    """Print each verdict as it comes, and return the exit status."""
    misses = 0
    for is_met, text in verdicts:
        print(f"{'met   ' if is_met else 'MISSED'} {text}", flush=True)
        misses += not is_met
    return int(misses > 0)


def remark(text: str) -> None:
    print(f"       {text}", flush=True)
