"""MLREF: Algorithm 1 of arXiv 2608.18827. The pool is what improves, and rewards are made of it."""

from functools import partial

from rewardlab.engine.designers.interface import RewardRequest, Tried, best_first
from rewardlab.engine.events import PoolMerged
from rewardlab.engine.outcomes import Revision
from rewardlab.engine.pool import questions as q
from rewardlab.engine.pool.assembly import assemble
from rewardlab.engine.pool.credit import credited, select
from rewardlab.engine.pool.merging import merge, survives
from rewardlab.engine.pool.modules import Pool, by_name, steered, with_modules
from rewardlab.engine.pool.plans import Change
from rewardlab.engine.strategies.lab import Lab, Round, attempt, ranking


async def mlref(lab: Lab) -> list[Revision]:
    settings, request = lab.method.mlref, lab.first_request
    pool = await lab.starting_pool()
    history: list[Tried] = []
    variants: list[q.Variant] = []

    for round in lab.rounds():
        pool = steered(pool, round.steers)
        request = request.but(parent=_best(history, pool), history=tuple(history))
        if settings.reflection:
            request = await _reflect(lab, request, pool, variants, history)
        work = partial(_vary, pool, round) if settings.pool else _write_whole
        variants = await lab.each(work, [request.but(variant=n) for n in range(round.size)])

        probed = [variant.tried for variant in variants if variant.tried]
        history += probed
        best = _best(history, pool)
        kept = [
            tried
            for tried in best_first(probed)
            if best and survives(tried.fitness or 0, best.fitness or 0, settings.margin)
        ]
        if settings.pool:
            pools = {each.tried.revision.id: each.pool for each in variants if each.tried}
            survivors = tuple(tried.revision.id for tried in kept)
            pool = merge(pool, [pools.pop(number) for number in survivors])
            lab.record(PoolMerged(round=round.number, kept=survivors, dropped=(*pools,), pool=pool))

    return ranking(history)


def _best(history: list[Tried], pool: Pool) -> Tried | None:
    allowed = (tried for tried in history if not tried.revision.has_any_off(pool))
    return next(iter(best_first(allowed)), None)


async def _reflect(
    lab: Lab, request: RewardRequest, pool: Pool, variants: list[q.Variant], history: list[Tried]
) -> RewardRequest:
    """Once on the task and the environment, and from then on about the last round."""
    if not variants:
        first = [q.TaskReflection(about=request), q.EnvironmentReflection(about=request)]
        task, environment = await lab.each(lambda lab, question: lab.ask(question), first)
        return request.but(reflections={"task": task, "environment": environment})
    probed = [variant.tried for variant in variants if variant.tried]
    top = next(iter(best_first(probed) or probed), None)
    question = q.FeedbackReflection(
        about=request.but(parent=top),
        verdict="failed"
        if not top or top.fitness is None
        else "improved"
        if top is request.parent
        else "regressed",
        pool=pool,
        latest=next(variant for variant in variants if variant.tried is top),
        earlier=_best(history[: len(history) - len(probed)], pool),
    )
    return request.but(reflections=request.reflections | {"last round": await lab.ask(question)})


async def _vary(pool: Pool, round: Round, lab: Lab, request: RewardRequest) -> q.Variant:
    settings = lab.method.mlref
    # What a person has supplied or changed is tried once as it stands.
    as_it_stands = request.variant == 0 and (round.steers or (pool and not round.number))
    changes = () if as_it_stands else await _plan(lab, request, pool, round)
    setbacks = {"The plan": lab.objection} if lab.objection else {}
    pool, unwritten = await _carry_out(lab, request, pool, changes)
    changes = tuple(change for change in changes if change.name not in unwritten)
    setbacks |= {f"The module {name}": objection for name, objection in unwritten.items()}
    if not (active := tuple(module for module in pool if not module.off)):
        return q.Variant(changes, setbacks, None)
    proposed = await lab.ask(q.Weigh(about=request, pool=active, changes=changes))
    pool = select(pool, proposed.weights if proposed else {}, settings)
    approach = ", ".join(f"{change.action} {change.name}" for change in changes)
    assembled = assemble(pool, settings.replaces)
    tried = await attempt(lab, request.but(modules=pool, written=assembled, approach=approach))
    pool = tried.revision.modules
    if tried.fitness is not None and settings.weight_optimisation:
        pool = credited(pool, [point.fitness for point in tried.curve], tried.components, settings)
    return q.Variant(changes, setbacks, tried, pool)


async def _plan(lab: Lab, request: RewardRequest, pool: Pool, round: Round) -> tuple[Change, ...]:
    replaces = lab.method.mlref.replaces
    if pool:
        question = q.Improve(about=request, replaces=replaces, pool=pool, round=round.number)
        plan = await lab.ask(question)
        return plan.changes if plan else ()
    wanted = await lab.ask(q.Specify(about=request, replaces=replaces))
    modules = wanted.modules if wanted else ()
    return tuple(Change(action="add", reason="", **each.model_dump()) for each in modules)


async def _carry_out(
    lab: Lab, request: RewardRequest, pool: Pool, changes: tuple[Change, ...]
) -> tuple[Pool, dict[str, str]]:
    """The new pool, and why the code of some changes couldn't be had. Those are skipped."""
    known, replaces = by_name(pool), lab.method.mlref.replaces
    wanted = [
        q.Implement(about=request, replaces=replaces, change=change, module=known.get(change.name))
        for change in changes
        if change.action != "delete"
    ]
    written, unwritten = [], {}
    for each, (code, objection) in zip(wanted, await lab.each(_implement, wanted), strict=True):
        if code:
            written.append(each.change.carried_out(each.module, str(code)))
        else:
            unwritten[each.change.name] = objection
    deleted = {change.name for change in changes if change.action == "delete"}
    return with_modules(tuple(m for m in pool if m.name not in deleted), written), unwritten


async def _implement(lab: Lab, question: q.Implement) -> tuple[str | None, str]:
    return await lab.ask(question), lab.objection


async def _write_whole(lab: Lab, request: RewardRequest) -> q.Variant:
    """The ablation with no pool."""
    return q.Variant((), {}, await attempt(lab, request.but(template="eureka")))
