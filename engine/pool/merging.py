"""The merge of a round's variants, with rollback: MLREF's §4.2.3."""

from collections.abc import Sequence

from rewardlab.engine.pool.modules import MOST_MODULES, Pool, by_name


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
    merged |= {m.name: m for m in previous if m.is_protected and m.name not in merged}
    # What a person has settled is the last to be cut from a pool that is too large.
    ranked = sorted(merged.values(), key=lambda each: not (each.is_protected or each.is_required))
    return tuple(each for each in merged.values() if each in ranked[:MOST_MODULES])
