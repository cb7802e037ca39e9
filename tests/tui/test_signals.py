"""The episode viewer on tasks with no grid."""

import pytest

from rewardlab.engine.diagnosis.report import Coverage, Report, Script, Witness
from rewardlab.sessions.traces import save_traces
from rewardlab.tui.channels import Channel, signal_channels
from rewardlab.tui.drawing.strip import strip
from tests.tui import script as sessions
from tests.tui.driving import SMALL, WIDE, watching
from tests.tui.evidence import RUNNER_REWARD, run_trace

HOPPING = Script(level=7, actions=(), repeat=((1.0, -0.25),))
REPORT = Report(
    findings=(),
    coverage=Coverage(summary="Tried one.", conclusive=True),
    examples={"hopping": Witness(story="hopping", script=HOPPING, total=2034)},
)


@pytest.fixture
def hopper():
    script = sessions.Script(brief=sessions.HOPPER)
    script.propose(RUNNER_REWARD, report=REPORT)
    yield script
    script.lock.close()


def store(script, *changes):
    """An episode with one step for each set of changes."""
    trace = run_trace(HOPPING, len(changes))
    steps = [step.model_copy(update=c) for step, c in zip(trace.steps, changes, strict=True)]
    save_traces(script.session, "ask0", [trace.model_copy(update={"steps": tuple(steps)})])


@pytest.mark.parametrize("size", [SMALL, WIDE])
async def test_charts_code_and_state_keep_step(hopper, inspector, size):
    async with watching(hopper.session, size) as user:
        await user.press("w")
        await user.sees("Seed 7", "shaped reward", "▪x_position", "▪obs[7]", "32/s step    1 of")
        await user.until(lambda: "charts" in user.footer and "drive" not in user.footer)
        assert "? help" in user.footer
        await user.press("n")
        await user.sees("step  300", "+20 ▶", "• far True", "-0.25")
        assert "▪x_position 3 " in user.prose("Signals") or size == WIDE
        await user.press("n", "pagedown", "z", "d")
        await user.sees("step  350", "steps 251–500")
        await user.press("up")
        await user.sees("alive", "25 of 25", "shaped reward")
        await user.press("f1")
        await user.sees("page of charts")
        assert "Drive" not in user.screen
        assert inspector.traced == []


async def test_odd_names_and_values_stay_text(hopper):
    name = 'info["a[/b]\x1b"]'
    store(
        hopper,
        {"signals": {name: 1.7e308, 'info["': 5e-324}, "action": 3},
        {"signals": {name: -1.7e308}, "action": ()},
        {"signals": {}, "shaped": None},
    )
    async with watching(hopper.session) as user:
        await user.press("w")
        await user.sees("a[/b]", "step 1 of 3", "1.7e+308", "action 3")
        await user.press("end", "z", "down")
        await user.sees("shaped failed")
        assert "\x1b" not in user.screen


@pytest.mark.parametrize(
    "change",
    [
        {"action": 10**400},
        {"reward": 1e300},
        {"scene": dict.fromkeys(["grid", "x", "y", "direction", "carried"], 0)},
    ],
)
@pytest.mark.filterwarnings("ignore:Pydantic serializer")
async def test_a_malformed_trace_is_a_message(hopper, change):
    store(hopper, {}, change)
    async with watching(hopper.session, SMALL) as user:
        await user.press("w")
        await user.sees("Can't show this episode")
        await user.press("right", "n", "space", "z", "down", "pagedown", "d")
        await user.sees("Can't show this episode")


@pytest.mark.parametrize(
    ("source", "read"),
    [
        ("def reward_fn(obs, action, info):\n  f(obs, info)  # obs[3]", []),
        ("info.get('x_position', 0) + obs[ 2:4 ]", ['info["x_position"]', "obs[2]", "obs[3]"]),
        (
            "np.square(action).sum() + my_obs[1] + obs[18:]",
            ["action[0]", "action[1]", "obs[18]", "obs[19]"],
        ),
    ],
)
def test_what_the_reward_reads_comes_first(source, read):
    channels = signal_channels(run_trace(HOPPING, 5), source)
    assert [channel.name for channel in channels if channel.read] == read
    assert [channel.name for channel in channels[: len(read)]] == read


@pytest.mark.parametrize("height", [1, 3])
def test_one_step_in_20000_still_shows(height):
    channel = Channel("bonus", [float(step == 10_000) for step in range(20_000)])
    top = strip(channel, range(20_000), 40, height)[0]
    assert [column for column, glyph in enumerate(top) if glyph not in " ▁"] == [20]
