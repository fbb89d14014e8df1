"""`affray.schema`: the JSON Schema that editors complete files from."""

from typing import Any

from affray import rules
from affray.scenarios.documents import json_schema


def schema(system: str) -> dict[str, Any]:
    """The JSON Schema of a system's scenarios and bestiaries."""
    return json_schema(rules.load(system))
