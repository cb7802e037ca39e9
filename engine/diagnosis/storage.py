"""Builds a task's bank, and keeps it for as long as nothing that went into it changes."""

import contextlib
import hashlib
import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from rewardlab.engine.diagnosis.bank import Bank, Episode, Moment
from rewardlab.engine.tasks import columns, provenance
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.cache import cache_path, read_cached, write_cached
from rewardlab.engine.tasks.interface import Array, Vocabulary, load_task
from rewardlab.engine.tasks.spec import TaskSpec


def load_bank(spec: TaskSpec, heartbeat: Callable[[], None] = lambda: None) -> Bank:
    spec, path = _essence(spec), _path_for(spec)
    if bank := cached_bank(spec):
        return bank
    # Loading an environment moves to its folder.
    with provenance.Watch(spec) as watch, contextlib.chdir(Path.cwd()):
        task = load_task(spec)
        task.heartbeat = heartbeat
        bank = Bank(task.describe(), task.vocabulary())
        bank.add(task, task.scenarios())
    if (stamps := watch.stamps()) is not None:
        # Without a cache every job builds the bank again, which is slow but right.
        with contextlib.suppress(columns.Unstorable, OSError):
            write_cached(path, _packed(bank, stamps))
    return bank


def cached_bank(spec: TaskSpec) -> Bank | None:
    if not (stored := read_cached(_path_for(spec))):
        return None
    stamps, task, vocabulary, episodes, layouts = json.loads(stored["text"].tobytes())
    if not provenance.unchanged(stamps):
        return None
    bank = Bank(TaskBrief(**task), Vocabulary(**vocabulary))
    bank.observations, *fields = (columns.unpack(layout, stored) for layout in layouts)
    bank.moments = list(map(Moment, *fields))
    for kind, story, level, path, loop in episodes:
        bank.episodes.append(Episode(kind, story, level, tuple(path), tuple(loop)))
    return bank


def _packed(bank: Bank, stamps: provenance.Stamps) -> dict[str, Array]:
    arrays: dict[str, Array] = {}
    fields = zip(*bank.moments, strict=True)
    layouts = [columns.pack(values, arrays) for values in (bank.observations, *fields)]
    parts = [stamps, bank.task.model_dump(), bank.vocabulary.model_dump(), bank.episodes, layouts]
    return arrays | {"text": np.frombuffer(json.dumps(parts).encode(), np.uint8)}


def _essence(spec: TaskSpec) -> TaskSpec:
    """Without what can't change an episode."""
    return spec.but(goal=None, context=None, ppo={})


def _path_for(spec: TaskSpec) -> Path:
    identity = f"{_essence(spec).model_dump_json()} {sys.prefix} {sys.version}"
    return cache_path(f"bank-{hashlib.sha256(identity.encode()).hexdigest()[:24]}")
