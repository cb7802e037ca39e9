"""What the probes have shown of a pool's modules."""

from dataclasses import dataclass, field

from rewardlab.engine.pool.modules import Module, by_name
from rewardlab.sessions.pools import OWN_REWARD
from rewardlab.sessions.state import Run, SessionState
from rewardlab.tui.view import merit


@dataclass(frozen=True)
class Knockout:
    revision: int
    intact: Run | None
    without: Run | None
    """None until it has its turn."""


@dataclass
class Member:
    module: Module
    left_out: str = ""
    """Why a saved module doesn't fit this task."""
    pending: bool = False
    """A person's change to it waits for the next round."""
    on_trial: bool = False
    """A variant of this round has added it, and no merge has kept it yet."""
    probes: list[Run] = field(default_factory=list)
    """Of the revisions that hold it, in their order."""
    witness: Run | None = None
    """The best of them, with the module's present code if any has that."""
    knockouts: list[Knockout] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.module.name

    def can_be_knocked_out(self, runner_alive: bool) -> bool:
        """Asking again starts a runner for one that was interrupted."""
        if not (self.witness and self.witness.is_whole):
            return False
        asked = (each.without for each in self.knockouts if each.intact is self.witness)
        return not any(runner_alive or (run and run.result) for run in asked)

    def pay(self, run: Run, unit: str) -> list[tuple[float, float]]:
        """Per episode, with its weight."""
        points = (point for point in run.curve if self.name in point.components)
        return [(getattr(point, unit), point.components[self.name]) for point in points]


def members_of(state: SessionState) -> list[Member]:
    pool = state.pool
    pending, merged = {each.steer.name for each in pool.pending}, by_name(pool.merged)
    members = {
        each.name: Member(each, pending=each.name in pending, on_trial=each.name not in merged)
        for each in pool.modules
    }
    standing: dict[str, tuple[object, ...]] = {}
    for number, each in enumerate(state.revisions):
        if not (run := state.probe_of(number)) or not run.curve:
            continue
        for held in each.revision.modules:
            if held.weight and (member := members.get(held.name)):
                member.probes.append(run)
                rank = (run.is_whole, held.source == member.module.source, merit(run))
                if rank > standing.get(held.name, ()):
                    member.witness, standing[held.name] = run, rank
    for number, name in pool.knockouts_requested:
        if name in members:
            without = state.revisions[number].knockouts.get(name)
            members[name].knockouts.append(Knockout(number, state.probe_of(number), without))
    return [*members.values(), *(each for each in _left_out(state) if each.name not in members)]


def _left_out(state: SessionState) -> list[Member]:
    own = Module(name=OWN_REWARD, source=state.spec.reward or "")
    offered = by_name([own, *state.spec.pool])
    reasons = state.pool.seeded.left_out if state.pool.seeded else {}
    return [Member(offered[name], why) for name, why in reasons.items() if name in offered]
