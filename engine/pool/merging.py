"""The merge of a round's variants, with rollback: MLREF's §4.2.3."""

from collections.abc import Sequence

from rewardlab.engine.pool.modules import MOST_MODULES, Pool, by_name, with_modules


def survives(fitness: float, best: float, margin: float) -> bool:
    """`best` is the best so far, this round included. The margin is relative."""
    return fitness >= best - margin * abs(best)


def merge(previous: Pool, survivors: Sequence[Pool]) -> Pool:
    """`survivors` come best first, and of each name the best one's module stays."""
    if not survivors:
        return previous
    merged = by_name(survivors[0])
    for pool in survivors[1:]:
        merged |= {name: module for name, module in by_name(pool).items() if name not in merged}
    protected = (each for each in previous if each.is_protected and each.name not in merged)
    return with_modules(tuple(merged.values())[:MOST_MODULES], protected)
