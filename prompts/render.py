"""Fills the templates in this folder."""

import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined


def fenced(text: str, language: str = "") -> str:
    """A code block that nothing in `text` can close."""
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["fenced"] = fenced


def render(template: str, /, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.md").render(values).strip() + "\n"
