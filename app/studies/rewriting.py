"""Writing a scenario again with some values changed, as near to the user's file as can be."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

import tomlkit
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.util import load_yaml_guess_indent
from tomlkit.exceptions import TOMLKitError

from affray.agents.loading.policy_names import find_policy, move_policies
from affray.runner.lineup import Document, Lineup, assign_agents
from affray.scenarios import files, loading, syntaxes
from affray.scenarios.documents import system_of, tidy_document
from affray.scenarios.library import Library, hoist_creatures
from affray.scenarios.loading import ScenarioSource, Written
from affray.scenarios.overrides import override, parts_of
from affray.sim.spec.errors import InputError
from affray.sim.words import plain_word

_FLAG = "--write"


def with_changes(written: Written, overrides: Mapping[str, object]) -> Document:
    """A document with overrides written in. What it takes from elsewhere, it comes to extend."""
    document = deepcopy(written.document)
    own, of_library = loading.split_overrides(overrides)
    loading.apply(document, own, written.source)
    if of_library:
        hoist_creatures(document, system_of(document, written.source))
    for path, value in of_library.items():
        section, name, *inner = parts_of(path)
        library = Library(document, written.path, written.source)
        if inner and name in library.sections[section]:
            entry = document.setdefault(section, {}).setdefault(name, {"extend": name})
            whole = (
                library.creature(name)
                if section == "creatures"
                else library.sections[section][name]
            )
            try:
                override(deepcopy(entry[inner[0]]), path.split(".", 3)[3], value)
            except (KeyError, IndexError, ValueError):  # the path leads into what is inherited
                entry |= {key: deepcopy(whole[key]) for key in inner[:1] if key in whole}
        loading.apply(document, {path: value}, written.source)
    return document


def check_destination(
    scenario: ScenarioSource,
    out: str | os.PathLike[str],
    agents: Mapping[str, object],
    may_exist: bool,
) -> None:
    """Refuse, before any battle is played, a file that could not be written."""
    if not isinstance(out, str | os.PathLike) or not os.fspath(out) or os.path.isdir(out):
        raise InputError(f"{_FLAG}: name a file, such as tuned.toml")
    path, original = files.local_path(out), loading.read(scenario).path
    if original is not None and os.path.exists(path) and path.samefile(original):
        raise InputError(f"{_FLAG}: {out} is the scenario itself; name another file")
    if not all(isinstance(each, str | os.PathLike) for each in agents.values()):
        raise InputError(f"{_FLAG}: a file cannot hold an agent that is an object; give its name")
    files.check_free(out, may_exist, _FLAG)


def write_tuned(
    scenario: ScenarioSource,
    overrides: Mapping[str, object],
    agents: Mapping[str, Any],
    tuned: Lineup,
    out: str | os.PathLike[str],
    overwrite: bool,
) -> list[str]:
    """Write the scenario that `tuned` plays, and return a warning if comments are left behind."""
    written, path = loading.read(scenario), Path(out)
    original = "" if written.path is None else _text_of(written.path)
    with suppress(OSError):  # writing says why. Paths that climb out of it need it to be there
        path.parent.mkdir(parents=True, exist_ok=True)
    home = Path() if written.path is None else written.path.parent
    syntax, exact = syntaxes.syntax_of(path), _moved(tuned.document, home, path.parent)
    texts = []
    with suppress(InputError):
        edited = with_agents(with_changes(written, overrides), agents)
        edited = _moved(edited, home, path.parent)
        texts.append(syntax.write(edited))
        if written.path and syntax is syntaxes.syntax_of(written.path):
            edit = _edited_yaml if syntax is syntaxes.YAML else _edited_toml
            texts[:0] = edit(original, written.document, edited)
    # An alias or a merged table can make an edit reach too far, so each text is loaded to see.
    text = next((each for each in texts if _fight_of(each, path) == exact), syntax.write(exact))
    if not (path.is_file() and path.read_bytes() == text.encode()):
        files.write(path, text.encode(), overwrite, _FLAG)
    comments = [line.strip() for line in original.splitlines() if "# " in line]
    if all(each[each.index("# ") :] in text for each in comments):
        return []
    return [f"{out}: it plays as tuned, but lacks the comments of {written.source}"]


def _text_of(path: Path) -> str:
    return files.decode(files.read_bytes(path, str(path)), str(path))


def _fight_of(text: str, path: Path) -> Document | None:
    try:
        document = syntaxes.syntax_of(path).parse(text)
        document = tidy_document(document, system_of(document, str(path)))
        return assign_agents(loading.build(Written(document, path, str(path), "")), {}).document
    except (InputError, ValueError):
        return None


def with_agents(document: Document, agents: Mapping[str, Any]) -> Document:
    for name, side in document["sides"].items():
        if name in agents:
            side["agent"] = os.fspath(agents[name])
        for entry, unit in side["units"].items():
            if name in agents:
                unit.pop("agent", None)
            if f"{name}.{entry}" in agents:
                unit["agent"] = os.fspath(agents[f"{name}.{entry}"])
    return document


def _moved(node: Any, old: Path, new: Path, key: str = "") -> Any:
    """A document in which each file that it names is found from another folder."""
    if isinstance(node, dict):
        table = {name: _moved(each, old, new, name) for name, each in node.items()}
        move_policies(table, lambda path: _path_from(new, path, find_policy(path, old)))
        return table
    if isinstance(node, list):
        return [_moved(each, old, new, key) for each in node]
    if isinstance(node, str) and key in ("include", "file", "picture"):
        return _path_from(new, node, old / node if os.path.lexists(old / node) else Path(node))
    return node


def _path_from(folder: Path, written: str, file: Path) -> str:
    if os.path.isabs(written):
        return written
    path = file.parent.resolve() / file.name
    with suppress(ValueError):  # on Windows, no relative path leads to another drive
        path = Path(os.path.relpath(path, folder.resolve()))
    return path.as_posix()


def _edited_yaml(text: str, before: Document, after: Document) -> Iterator[str]:
    """The text with only the values that differ replaced, unless it cannot be read as it stands."""
    yaml, edited = YAML(), io.StringIO()
    yaml.preserve_quotes, yaml.width = True, syntaxes.LARGEST_FILE
    with suppress(YAMLError):
        _, indent, offset = load_yaml_guess_indent(text)
        yaml.indent(mapping=None if offset else indent, sequence=indent, offset=offset)
        yaml.dump(_updated(yaml.load(text), before, after), edited)
        yield edited.getvalue()


def _edited_toml(text: str, before: Document, after: Document) -> Iterator[str]:
    with suppress(TOMLKitError):  # as for JSON, which has no comments to keep
        yield tomlkit.dumps(_updated(tomlkit.parse(text), before, after))


def _updated(node: Any, before: Any, after: Any) -> Any:
    trio = (node, before, after)
    if before == after:
        return node
    if all(isinstance(each, list) and len(each) == len(node) for each in trio):
        for place, pair in enumerate(zip(before, after, strict=True)):
            node[place] = _updated(node[place], *pair)
        return node
    if not all(isinstance(each, dict) for each in trio):
        return after
    typed = {plain_word(str(key)): key for key in node}
    for name in [key for key in before | after if before.get(key) != after.get(key)]:
        key = name if name in node else typed.get(plain_word(name), name)
        if name in after:
            value = _updated(node.get(key), before.get(name), after[name])
            if value is not node.get(key):
                node[key] = value
        else:
            node.pop(key, None)
    return node
