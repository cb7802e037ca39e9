"""Fills the templates in this folder."""

import re
import traceback
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

FOLDER = Path(__file__).parent


def fenced(text: str, language: str = "") -> str:
    """A code block that nothing in `text` can close."""
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


class BadTemplate(Exception):
    """One of the user's templates can't be filled."""


@cache
def _templates(own_folder: str | None) -> Environment:
    templates = Environment(
        loader=FileSystemLoader([*filter(None, [own_folder]), FOLDER], encoding="utf-8-sig"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["fenced"] = fenced
    return templates


def render(template: str, own_folder: str | None = None, /, **values: object) -> str:
    """A file in `own_folder` replaces ours of the same name."""
    try:
        return _templates(own_folder).get_template(f"{template}.md").render(values).strip() + "\n"
    except Exception as error:
        if not own_folder:
            raise
        frames = [
            f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(".md")
        ]
        place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else own_folder
        raise BadTemplate(f"A prompt template can't be used ({place}): {error}") from None
