"""What a node must have for a cell to end there as it would on the driver."""

import hashlib
from importlib import import_module, metadata
from pathlib import Path

from rewardlab.engine.designers.credentials import has_anthropic_credentials
from rewardlab.engine.designers.endpoint import find_endpoint
from rewardlab.engine.designers.model import PROVIDERS
from rewardlab.engine.errors import UsageError
from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.tasks.editions import own_code
from rewardlab.sessions.store import RECORDED_PACKAGES

Marks = dict[str, str]
"""A version or a digest for each thing, to compare between machines."""

_PACKAGES = (*RECORDED_PACKAGES, "gymnasium-robotics")
_MISSING = "missing"


def installed() -> Marks:
    """With a digest of rewardlab's code, since two checkouts can bear one version."""
    digest = hashlib.sha256()
    for package in ("engine", "prompts", "sessions"):
        root = Path(next(iter(import_module(f"rewardlab.{package}").__path__)))
        for path in sorted((*root.rglob("*.py"), *root.rglob("*.jinja"))):
            digest.update(path.read_bytes())
    versions = {package: _version(package) for package in _PACKAGES}
    return versions | {"rewardlab's code": digest.hexdigest()[:8]}


def require_installed(here: Marks, there: Marks) -> None:
    if differences := [
        f"{name} is {there.get(name, _MISSING)} there and {mark} here"
        for name, mark in here.items()
        if there.get(name) != mark
    ]:
        raise UsageError(
            f"Its results could differ: {'; '.join(differences)}. Install the same on every node."
        )


def own_files(spec: SessionSpec) -> Marks:
    """The user's files that a session names. Of a folder, only whether it is there."""
    task = spec.task
    paths = (*own_code(task), task.folder, task.demos, spec.prompts)
    marks = {str(path): _mark(Path(path)) for path in paths if path}
    # What it may read can be a large data set, too slow to digest for each cell.
    return marks | {path: _presence(Path(path)) for path in task.allow.read if path not in marks}


def require_files(spec: SessionSpec, drivers: Marks) -> None:
    here = own_files(spec)
    for path, wanted in drivers.items():
        if (mark := here.get(path, _MISSING)) != wanted:
            fault = "lacks" if mark == _MISSING else "has another version of"
            raise UsageError(
                f"It {fault} {path}, which {spec.task.name} needs. "
                "Copy that to the same path on every node."
            )


def require_key(spec: SessionSpec) -> None:
    """Only for a provider's own service: another server may want no key."""
    name = spec.model.partition(":")[0]
    if name not in PROVIDERS or not (variables := PROVIDERS[name].variables):
        return
    endpoint = find_endpoint(variables, spec.base_url)
    if not (endpoint.url or endpoint.key or (name == "anthropic" and has_anthropic_credentials())):
        raise UsageError(
            f"It has no {variables.keys[0]}, and keys are never sent to a node. "
            "Set it there before `ray start`."
        )


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return _MISSING


def _presence(path: Path) -> str:
    return "there" if path.exists() else _MISSING


def _mark(path: Path) -> str:
    if not path.is_file():
        return _presence(path)
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
