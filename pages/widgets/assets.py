"""The files in assets/, read once."""

import json
from functools import cache
from typing import Any

from gec_core.storage import ASSETS


@cache
def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def record(name: str) -> Any:
    """A recorded result."""
    return json.loads(asset(f"results/{name}.json"))
