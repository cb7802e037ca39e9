import asyncio
import os

import pytest

from rewardlab.engine.designers.call import REPLY_LIMIT
from rewardlab.engine.designers.interface import DesignerError, Prompt
from rewardlab.engine.designers.providers import command
from tests.designers.examples import KEY, REQUEST, designer


async def ask(line, on_text=lambda _: None):
    return await designer(f"command:{line}").reply(REQUEST, on_text)


async def test_the_prompt_is_on_stdin_and_the_reply_on_stdout():
    prompt = designer("command:cat").prompt(REQUEST)
    reply = await ask("echo noise >&2; cat")
    assert (reply.text, reply.ending) == (f"{prompt.system}\n{prompt.user}", "complete")


@pytest.mark.parametrize(("line", "size"), [("echo hi", 3), ("cat", 150_001)])
async def test_a_prompt_larger_than_a_pipe_may_be_ignored_or_echoed(line, size):
    prompt = Prompt(system="", user="".join(f"é{n:05}" for n in range(25_000)))
    reply = await designer(f"command:{line}").complete(prompt, lambda _: None)
    assert len(reply.text) == size


async def test_bytes_that_are_not_text_are_replaced():
    assert (await ask(r"printf 'a\377b'")).text == "a\ufffdb"


async def test_a_failure_quotes_stderr_without_keys(monkeypatch):
    monkeypatch.setenv("OTHER_API_KEY", KEY)
    with pytest.raises(DesignerError, match=r"status 3: .* rejected \[hidden\]"):
        await ask("echo partial; seq 50000 >&2; echo rejected $OTHER_API_KEY >&2; exit 3")


async def test_a_missing_program_is_named():
    with pytest.raises(DesignerError, match=r"status 127: .*no-such-program.*not found"):
        await ask("no-such-program")


async def test_endless_output_is_cut_off():
    reply = await ask("seq 99999999999")
    assert (len(reply.text), reply.ending) == (REPLY_LIMIT, "cut off")


async def test_a_silent_command_is_stopped(monkeypatch):
    monkeypatch.setattr(command, "SILENCE_LIMIT", 0.05)
    with pytest.raises(DesignerError, match="wrote no reply"):
        await ask("sleep 1000")


async def test_a_child_left_holding_stdout_does_not_hold_up_the_reply():
    async with asyncio.timeout(30):
        assert (await ask("sleep 1000 & echo done")).text == "done\n"


async def test_output_streams_and_cancelling_ends_the_commands_children(tmp_path):
    fifo = tmp_path / "held"
    os.mkfifo(fifo)
    # Reading ends only when the child that holds the other end has died.
    child_died = asyncio.create_task(asyncio.to_thread(fifo.read_bytes))
    started = asyncio.Event()
    line = f"(exec 3>{fifo}; echo started; sleep 60) & wait"
    asking = asyncio.create_task(ask(line, lambda _: started.set()))
    async with asyncio.timeout(30):
        await started.wait()
        asking.cancel()
        with pytest.raises(asyncio.CancelledError):
            await asking
        assert await child_died == b""
