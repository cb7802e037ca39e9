"""Takes up a run's folder, which may hold earlier runs of the same suite."""

from collections.abc import Iterator
from contextlib import contextmanager

from rewardlab.engine.errors import UsageError
from rewardlab.sessions import locks
from rewardlab.sessions.experiments.planning import Choices, Plan, plan
from rewardlab.sessions.experiments.records import Cell, Manifest, Run


@contextmanager
def claimed(run: Run, manifest: Manifest) -> Iterator[Manifest | None]:
    """Locks the folder, and gives its earlier manifest. One of another experiment is refused."""
    run.folder.mkdir(parents=True, exist_ok=True)
    if not (lock := locks.take(run.folder / "lock")):
        raise UsageError(f"Another rewardlab bench is writing to {run.folder}.")
    with lock:
        if before := run.manifest() if (run.folder / "run.json").exists() else None:
            _require_the_same(run, before, manifest)
        yield before


def _require_the_same(run: Run, before: Manifest, manifest: Manifest) -> None:
    was, now = (
        {"suite": m.name, "--preset": m.suite.preset, "--set": m.set, "rewardlab": m.version}
        for m in (before, manifest)
    )
    if before.models and manifest.models:
        was["--model"], now["--model"] = before.models, manifest.models
    for name in was:
        if was[name] != now[name]:
            raise UsageError(
                f"{run.folder} holds a run with {name} {was[name]}. Use another --out."
            )


def earlier_cells(run: Run, before: Manifest, now_planned: Plan) -> tuple[Cell, ...]:
    """Those of the folder's earlier runs whose place the suite, as it is now, would fill again."""
    manifest = now_planned.manifest
    if {cell.place for cell in before.cells} <= {each.cell.place for each in now_planned.cells}:
        return before.cells  # Each is about to be replaced, so none can be stale.
    tasks = {cell.task for cell in before.cells} & {*manifest.suite.tasks}
    labels = {name for c in before.cells for name in (c.condition, c.condition.split(" (")[0])}
    conditions = sorted(labels & manifest.suite.conditions.keys())
    models = manifest.models or before.models
    if not (tasks and conditions):
        return ()
    wider = Choices(
        sorted(tasks), conditions, None, models, None, manifest.suite.preset, manifest.set
    )
    current = set()
    for each in plan(str(now_planned.path), wider).cells:
        found = [result for name in each.searches if (result := run.result(name))]
        is_settled = each.searches and len(found) == len(each.searches)
        current.add((each.settled(found) if is_settled else each).cell)
    return tuple(cell for cell in before.cells if cell in current)
