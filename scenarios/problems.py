"""Mistakes in a scenario, each as its key and its fix."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from affray.scenarios import files, syntaxes
from affray.scenarios.spelling import is_model, kinds_of
from affray.sim.spec.errors import InputError
from affray.sim.spec.schema import MistakeAt, other_spellings, suggest
from affray.sim.words import plain_word

_MOST_SHOWN = 200
_EXPECTED = {
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "list_type": "a list in [ ]",
    "dict_type": "a table",
    "model_type": "a table",
}


class Problem(NamedTuple):
    key: str
    text: str

    def __str__(self) -> str:
        return f"{self.key}: {self.text}"


class Absence(Problem):
    """A warning that holds only for these fights, and says nothing against a creature's card."""


class Mistakes(InputError):
    """An error that keeps its problems, so that those of several steps can be reported as one."""

    problems: Sequence[Problem] = ()


def refuse(source: str, problems: Sequence[Problem]) -> Mistakes:
    problems = list(dict.fromkeys(problems))
    lines = _lines_of(source)
    shown = [f"{_line_of(each.key, lines)}{each}" for each in problems[:_MOST_SHOWN]]
    shown += [f"and {len(problems) - _MOST_SHOWN} more"] * (len(problems) > _MOST_SHOWN)
    heading = f"{source} has {len(problems)} mistakes:"
    error = Mistakes(f"{source}: {shown[0]}" if len(shown) == 1 else "\n  ".join([heading, *shown]))
    error.problems = problems
    return error


def refuse_key(source: str, key: str, text: str) -> Mistakes:
    return refuse(source, [Problem(key, text)])


def _lines_of(source: str) -> dict[str, int]:
    """The line of each key in a file. This is worked out only once there is a mistake."""
    path = Path(source)
    if path.suffix.lower() not in syntaxes.SUFFIXES:
        return {}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            text = files.decode(files.read_bytes(path, source), source)
    except InputError:
        return {}
    lines: dict[str, int] = {}
    for key, line in syntaxes.syntax_of(path).lines(text):
        lines.setdefault(plain_word(key), line)
    return lines


def _line_of(key: str, lines: Mapping[str, int]) -> str:
    """The prefix "line N: " for a key, or for the nearest enclosing table in the file."""
    key = plain_word(key)
    while key not in lines and key.count(".") > (0 if key.startswith("board") else 1):
        key = key.rpartition(".")[0]
    return f"line {lines[key]}: " if key in lines else ""


def explain(error: ValidationError, model: type[BaseModel]) -> list[Problem]:
    details = error.errors()
    problems = [Problem(_key(detail), _fix(detail, model)) for detail in details]
    # A misspelt key is one mistake, though it also leaves the right one missing.
    misspelt = {
        (detail["loc"][:-1], problem.text)
        for detail, problem in zip(details, problems, strict=True)
        if detail["type"] == "extra_forbidden"
    }
    return [
        problem
        for detail, problem in zip(details, problems, strict=True)
        if detail["type"] != "missing"
        or (detail["loc"][:-1], f"unknown key; did you mean {detail['loc'][-1]!r}?") not in misspelt
    ]


def _key(detail: ErrorDetails) -> str:
    parts = [str(part) for part in detail["loc"] if part != "[key]"]
    error = detail.get("ctx", {}).get("error")
    return ".".join([*parts, error.key] if isinstance(error, MistakeAt) else parts)


def _fix(detail: ErrorDetails, model: type[BaseModel]) -> str:
    kind, given, limits = detail["type"], detail["input"], detail.get("ctx", {})
    if kind == "extra_forbidden":
        return _fix_key(str(detail["loc"][-1]), _model_at(model, detail["loc"][:-1]))
    if kind == "missing":
        return "this key is required; add it"
    if kind == "value_error":
        return str(limits["error"])
    if kind in _EXPECTED:
        return f"write {_EXPECTED[kind]}, not {_shown(given)}"
    if kind == "greater_than_equal":
        return f"write {limits['ge']} or more, not {given}"
    if kind == "less_than_equal":
        return f"write {limits['le']} or less, not {given}"
    if kind == "multiple_of":
        return f"write a multiple of {limits['multiple_of']}, not {given}"
    if kind == "too_short":
        return f"list at least {limits['min_length']}"
    if kind == "too_long":
        return f"list at most {limits['max_length']}"
    return "write an ordinary number" if kind == "finite_number" else detail["msg"]


def _fix_key(key: str, model: type[BaseModel]) -> str:
    """The fix for a key that is left over. One that is a spelling of a field is there twice."""
    meanings = {name: name for name in model.model_fields} | other_spellings(model)
    for spelling, name in meanings.items():
        if plain_word(spelling) == plain_word(key):
            return f"this is another way to write {name!r}, which is given too; keep one"
    return f"unknown key; {suggest(key, meanings)}"


def _shown(value: object) -> str:
    if value is None:
        return "nothing"
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    return str(value).lower() if isinstance(value, bool) else f"{value!r:.100}"


def _model_at(model: type[BaseModel], path: Sequence[str | int]) -> Any:
    """The model that a path leads to."""
    kind: Any = model
    for step in path:
        inner = kind.model_fields[step].annotation if is_model(kind) else get_args(kind)[-1]
        kind = kinds_of(inner)[0]
    return kind
