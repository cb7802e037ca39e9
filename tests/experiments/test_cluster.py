"""All of `--cluster` but Ray itself, which benchmarks/cluster.py runs."""

import asyncio
import socket
import sys
from contextlib import asynccontextmanager

import pytest

from rewardlab.engine.errors import RewardlabError, UsageError
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.sessions.control import claim
from rewardlab.sessions.experiments.cluster.address import reachable
from rewardlab.sessions.experiments.cluster.dispatch import MOST_LOSSES, Dispatcher, Lost, Offer
from rewardlab.sessions.experiments.cluster.needs import (
    installed,
    own_files,
    require_files,
    require_installed,
    require_key,
)
from rewardlab.sessions.experiments.cluster.node import Node
from rewardlab.sessions.experiments.cluster.shipping import pack, unpack
from rewardlab.sessions.experiments.machines import LocalMachine, open_machines
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.store import create_session

CLUSTER = "rewardlab.sessions.experiments.cluster"


@pytest.fixture
def spec():
    return make_spec("DoorKey-5x5", model="rules")


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(f"{CLUSTER}.dispatch.SCOUT_SECONDS", 0.002)
    monkeypatch.setattr(f"{CLUSTER}.dispatch.QUEUE_SECONDS", 0.002)


class Network:
    """Nodes that sign each session that they are sent, once `go` is set."""

    def __init__(self, **cpus):
        self.cpus, self.unfit, self.deaths = cpus, set(), 0
        self.links, self.go = [], asyncio.Event()
        self.go.set()

    async def offers(self):
        return [Offer(name, name, cpus, cpus) for name, cpus in self.cpus.items()]

    async def link(self, node, cpus):
        if node in self.unfit:
            raise UsageError("It is unfit.")
        self.links.append(Link(self, node))
        return self.links[-1]


class Link:
    def __init__(self, network, node):
        self.network, self.node, self.cells, self.closed = network, node, 0, False

    async def finish(self, name, parcel, files):
        self.cells += 1
        await self.network.go.wait()
        if self.node not in self.network.cpus or self.network.deaths:
            self.network.deaths = max(0, self.network.deaths - 1)
            raise Lost
        return parcel | {"runner": self.node.encode()}, False

    async def close(self):
        self.closed = True


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.002)


def test_a_folder_arrives_whole_and_replaces_the_old_one(tmp_path):
    parcel, folder = {"log/0.json": b"{}", "policy.npz": b"\0\1"}, tmp_path / "cells/one"
    folder.parent.mkdir()
    unpack({"stale": b""}, folder)
    unpack(parcel, folder)
    (folder / "link").symlink_to(folder / "policy.npz")
    assert pack(folder) == parcel
    assert [*folder.parent.iterdir()] == [folder]


@pytest.mark.parametrize("name", ["../out", "log/../../out", "{tmp}/out", "", "a\0", "log/clash"])
def test_a_bad_parcel_changes_nothing(tmp_path, name):
    folder = tmp_path / "one"
    unpack({"kept": b"1"}, folder)
    before = pack(tmp_path)
    with pytest.raises((RewardlabError, OSError)):
        unpack({"log": b"", name.format(tmp=tmp_path): b""}, folder)
    assert pack(tmp_path) == before


async def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.setattr("os.environ", {})
    with pytest.raises(UsageError, match=r"needs ray: .*\[ray\]"):
        async with open_machines(None, "auto"):
            pass


@pytest.mark.parametrize("address", ["local", "", "ray://head:10001", "head", "head:99999"])
def test_no_address_can_start_a_cluster(address):
    with pytest.raises(UsageError, match="HOST:PORT"):
        reachable(address)


def test_a_cluster_must_answer_and_have_a_node_here(monkeypatch):
    joined = set()
    monkeypatch.setattr(f"{CLUSTER}.address._joined_clusters", lambda: joined)
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{server.getsockname()[1]}"
        with pytest.raises(UsageError, match="No Ray cluster answers"):
            reachable(address)
        server.listen()
        with pytest.raises(UsageError, match="--num-cpus 0"):
            reachable(address)
        with pytest.raises(UsageError, match="it is in 0"):
            reachable("auto")
        joined.add(address)
        assert reachable("auto") == address


def test_other_versions_are_named():
    here = installed()
    require_installed(here, here)
    with pytest.raises(UsageError, match=r"torch is 1\.0 there.*code is beef there"):
        require_installed(here, here | {"torch": "1.0", "rewardlab's code": "beef"})


def test_a_node_needs_the_same_environment_file(spec, tmp_path):
    (file := tmp_path / "own.py").write_text("import helper")
    (helper := tmp_path / "helper.py").write_text("")
    spec = spec.but(task=TaskSpec(env=f"{file}:make", folder=str(tmp_path)))
    drivers = own_files(spec)
    require_files(spec, drivers)
    helper.write_text("SIZE = 2")
    with pytest.raises(UsageError, match=f"another version of {helper}"):
        require_files(spec, drivers)
    file.write_text("def make(): pass")
    with pytest.raises(UsageError, match=f"another version of {file}"):
        require_files(spec, drivers)
    file.unlink()
    with pytest.raises(UsageError, match=f"lacks {file}"):
        require_files(spec, drivers)


def test_a_node_needs_its_own_key_for_a_hosted_model(spec, monkeypatch):
    hosted = spec.but(model="openai:some")
    with pytest.raises(UsageError, match="no OPENAI_API_KEY"):
        require_key(hosted)
    require_key(hosted.but(base_url="http://localhost:8000/v1"))
    monkeypatch.setenv("OPENAI_API_KEY", "the-nodes-own")
    require_key(hosted)


async def test_a_node_admits_a_session_and_keeps_no_copy(spec, tmp_path, monkeypatch):
    folders = []

    @asynccontextmanager
    async def no_workshop(workers):
        yield

    async def finish(self, session):
        with claim(session):
            folders.append(session.folder)
            (session.folder / "ended").touch()
        return True

    session = create_session(spec.but(model="command:true"))
    monkeypatch.setattr(f"{CLUSTER}.node.open_workshop", no_workshop)
    monkeypatch.setattr(LocalMachine, "finish", finish)
    monkeypatch.setenv("REWARDLAB_HOME", str(tmp_path / "node"))
    node = Node()
    await node.open(1)
    parcel, passing = await node.finish(session.id, pack(session.folder), {})
    assert passing and "ended" in parcel
    assert not folders[0].exists()


async def test_jobs_is_a_ceiling_and_later_nodes_are_used(spec):
    network, sessions = Network(a=2), [create_session(spec) for _ in range(4)]
    network.go.clear()
    async with (dispatcher := Dispatcher(network, jobs=3)).running():
        assert dispatcher.slots == 2
        cells = asyncio.gather(*map(dispatcher.finish, sessions))
        network.cpus["b"] = 8
        await until(lambda: [link.cells for link in network.links] == [2, 1])
        assert dispatcher.slots == 3
        network.go.set()
        await cells
    assert {session.runner()[0] for session in sessions} == {"a", "b"}
    assert all(link.closed for link in network.links)


async def test_a_lost_cell_runs_again_elsewhere(spec):
    network, session = Network(a=1), create_session(spec)
    network.go.clear()
    async with (dispatcher := Dispatcher(network, jobs=1)).running():
        cell = asyncio.create_task(dispatcher.finish(session))
        await until(lambda: network.links[0].cells)
        network.cpus = {"b": 1}
        network.go.set()
        assert await cell is False
    assert session.runner()[0] == "b"


async def test_a_cell_that_keeps_losing_its_node_stops_the_run_and_has_not_failed(spec):
    network, session = Network(a=1), create_session(spec)
    network.deaths = MOST_LOSSES
    async with (dispatcher := Dispatcher(network, jobs=None)).running():
        with pytest.raises(RewardlabError, match=f"lost its node {MOST_LOSSES} times"):
            await dispatcher.finish(session)
    assert session.load().ended is None


async def test_an_unfit_node_is_refused_at_the_start_and_left_out_later(capsys):
    network = Network(a=1, b=1)
    network.unfit = {"b", "c"}
    with pytest.raises(UsageError, match="Node b: It is unfit"):
        async with Dispatcher(network, jobs=None).running():
            pass
    assert network.links[0].closed
    del network.cpus["b"]
    async with (dispatcher := Dispatcher(network, jobs=None)).running():
        network.cpus["c"] = 1
        await until(lambda: "Node c: It is unfit. It is left out." in capsys.readouterr().err)
        assert dispatcher.slots == 1
