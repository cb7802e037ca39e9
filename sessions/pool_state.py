"""The part of a session's state that is about its pool."""

from dataclasses import dataclass, field

from rewardlab.engine import events as ev
from rewardlab.engine.pool.modules import Pool, by_name, steered


@dataclass
class PoolState:
    seeded: ev.PoolSeeded | None = None
    merges: list[ev.PoolMerged] = field(default_factory=list)
    steers: list[ev.ModuleSteered] = field(default_factory=list)
    rejected: list[ev.SteerRejected] = field(default_factory=list)
    knockouts_requested: list[tuple[int, str]] = field(default_factory=list)
    _on_trial: Pool = ()
    _steers_taken: int = 0
    _steers_merged: int = 0

    def apply(self, record: ev.Record) -> None:
        match record:
            case ev.PoolSeeded():
                self.seeded = record
            case ev.RoundBegan():
                self._steers_taken = record.steers
            case ev.RevisionProposed():
                self._on_trial += record.revision.modules
            case ev.PoolMerged():
                self.merges.append(record)
                self._on_trial, self._steers_merged = (), self._steers_taken
            case ev.ModuleSteered():
                self.steers.append(record)
            case ev.SteerRejected():
                self.rejected.append(record)
            case ev.KnockoutRequested():
                self.knockouts_requested.append((record.revision, record.module))

    @property
    def merged(self) -> Pool:
        """As the last merge left it or, before that, as it was seeded."""
        latest = self.merges[-1] if self.merges else self.seeded
        return latest.pool if latest else ()

    @property
    def modules(self) -> Pool:
        """With those that this round's variants add, and with a person's changes."""
        known = by_name(self.merged)
        known |= {name: each for name, each in by_name(self._on_trial).items() if name not in known}
        changes = ((each.steer, each.module) for each in self.steers[self._steers_merged :])
        return steered(tuple(known.values()), changes)

    @property
    def pending(self) -> list[ev.ModuleSteered]:
        """The changes that wait for the next round."""
        return self.steers[self._steers_taken :]
