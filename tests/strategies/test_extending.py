"""The trigger and the strategy of docs/extending.md, added as the page says."""

import re
import sys
from importlib import import_module
from pathlib import Path

import pytest

from rewardlab.engine.diagnosis.triggers import TRIGGERS, diagnose
from rewardlab.engine.strategies.catalog import STRATEGIES

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/extending.md").read_text()

pytestmark = pytest.mark.asyncio(loop_scope="session")


def package_of(file):
    return ".".join(["rewardlab", *Path(file).parent.parts])


@pytest.fixture
def extended(tmp_path, monkeypatch):
    """New files lie beside the real ones, and the lists are those that the edited files give."""
    new = re.findall(r"```python\n# (\S+)\n(.*?)```", PAGE, re.DOTALL)
    for file, code in new:
        package, path = import_module(package_of(file)), tmp_path / file
        path.parent.mkdir(parents=True)
        path.write_text(code)
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(path.parent)])
    names = {}
    for file, before, added in re.findall(r"```diff\n--- (\S+)\n (.*\n)\+(.*\n)```", PAGE):
        source = (ROOT / file).read_text()
        assert source.count(before) == 1
        names["__package__"] = package_of(file)
        exec(source.replace(before, before + added), names)
    monkeypatch.setitem(TRIGGERS, "entropy collapsed", names["TRIGGERS"]["entropy collapsed"])
    monkeypatch.setitem(STRATEGIES, "duel", names["STRATEGIES"]["duel"])
    yield
    for file, _ in new:
        sys.modules.pop(f"{package_of(file)}.{Path(file).stem}", None)


async def test_the_pages_trigger_and_strategy_run_in_a_session(extended, bench):
    state = await bench.run("duel")
    first, second, refined = (each.revision for each in state.revisions)
    assert (state.status(), state.probes, state.caps_reached) == ("finished", 3, [])
    assert [each.size for each in state.rounds] == [2, 1]
    assert not first.parents and not second.parents and len(refined.parents) == 1

    probe = state.probe_of(first.id)
    collapsed = [*probe.curve, probe.last.but(entropy=0.01, success_rate=0.0)]
    verdicts = (
        probe.result.triggers,
        diagnose(collapsed, state.task, state.spec.method.thresholds),
    )
    assert [(each[-1].name, each[-1].state) for each in verdicts] == [
        ("entropy collapsed", "clear"),
        ("entropy collapsed", "fired"),
    ]
