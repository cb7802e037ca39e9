"""A pool as a TOML file, to seed another session."""

from pathlib import Path

import tomli_w
from pydantic import TypeAdapter, ValidationError

from rewardlab.engine.errors import UsageError, first_problem
from rewardlab.engine.files import read_toml, write_atomically
from rewardlab.engine.pool.modules import MOST_MODULES, Module, Pool, by_name

FORMAT = 1
MOST_CHARS = 2_000_000
# Credits and counts were earned on one task, and say nothing about another.
_KEPT = ("description", "inputs", "locked", "off", "fixed_weight", "source")


def write_pool(path: Path, pool: Pool, force: bool = False) -> None:
    modules = {each.name: each.model_dump(include={*_KEPT}, exclude_defaults=True) for each in pool}
    content = tomli_w.dumps({"format": FORMAT, "modules": modules}, multiline_strings=True).encode()
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Name a file, such as pool.toml.")
    if path.exists() and not force and path.read_bytes() != content:
        raise UsageError(f"{path} exists, and differs. Name another file, or add --force.")
    write_atomically(path, content)


def read_pool(path: Path) -> Pool:
    written = read_toml(path, ["format", "modules"], MOST_CHARS)
    version = written.get("format", FORMAT)
    if isinstance(version, int) and version > FORMAT:
        raise UsageError(f"{path} is in format {version}. Upgrade rewardlab to read it.")
    if version != FORMAT:
        raise UsageError(f"{path} has format = {version!r}. Write format = {FORMAT}.")
    tables = written.get("modules")
    if not isinstance(tables, dict) or not 0 < len(tables) <= MOST_MODULES:
        raise UsageError(f"{path} must have 1 to {MOST_MODULES} tables named [modules.NAME].")
    pool = tuple(_module(path, name, table) for name, table in tables.items())
    if len(by_name(pool)) < len(pool):
        raise UsageError(f"{path} has two modules whose names differ only in case or punctuation.")
    return pool


def _module(path: Path, name: str, table: object) -> Module:
    place = f"{path}, [modules.{name}]"
    if not isinstance(table, dict) or table.keys() - {*_KEPT}:
        raise UsageError(f"{place} must be a table with no keys but: {', '.join(_KEPT)}.")
    try:
        return TypeAdapter(Module).validate_python(table | {"name": name})
    except ValidationError as error:
        raise UsageError(f"{place}: {first_problem(error)}.") from None
