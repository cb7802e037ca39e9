"""Rewards that can never be earned: a bonus, an entry in a table, or a milestone's flag."""

import ast
from collections.abc import Iterator

from rewardlab.engine.diagnosis.checks.advice import misuse
from rewardlab.engine.diagnosis.checks.reach import could_have_paid
from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.diagnosis.tracing.instrument import is_tested
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.text import words

_WATCH = "Watch a solution to see what `action`, `info` and `state` hold at that moment."


def dead_code(player: Player) -> list[Finding]:
    if not player.bank.has_loops:  # Only such a bank holds all that can happen on its task.
        dead = (term for term in _dead_bonuses(player) if could_have_paid(player, term))
        return [_never_paid(player, term) for term in dead]
    return (
        [_never_paid(player, term) for term in _dead_bonuses(player)]
        or list(_dead_death_penalties(player))
        or list(_dead_entries(player))
        or list(_dead_milestones(player))
    )


def _is_for_other_tasks(player: Player, *nodes: ast.AST | None) -> bool:
    """One table or set of flags often serves a whole family of tasks."""
    texts = (text for node in nodes if node for text in player.source.strings_in(node))
    return bool(words(" ".join(texts)) & player.bank.foreign_words)


def _dead_death_penalties(player: Player) -> Iterator[Finding]:
    """Other penalties may be for mishaps that no episode here has. Dying is always tried."""
    source, deaths = player.source, player.bank.of_kind("death")
    for term in player.terms.leaves if deaths else ():
        guard = next(source.guards(term), None)
        if guard and source.site[term] not in player.tracer.evaluated:
            ending = player.bank.moments[deaths[0].path[-1]].info.get("event_text", "")
            names_it = words(" ".join(source.strings_in(guard))) & words(ending)
            last = (parts for death in deaths for parts in player.ledger(death).steps[-1:])
            payers = {source.reward_at(player.node(site)) for parts in last for site in parts}
            is_paid = source.reward_at(term) in payers
            if (names_it or source.reads(guard, "terminated")) and not is_paid:
                yield misuse(
                    [guard, term, *source.definitions(guard, depth=1)],
                    f"The penalty on line {term.lineno} is never charged, not even for dying: "
                    f"{_why(player, guard)}.",
                    "On dying, `terminated` is true and `reward` is 0.",
                    witness=player.witness(deaths[0]),
                )


def _dead_entries(player: Player) -> Iterator[Finding]:
    """Amounts that are never paid, from a table whose other amounts are."""
    source, tables, paid_by = player.source, player.terms.tables, player.tracer.listed_paid_by
    payers = {tables[source.nodes[amount]]: player.node(term) for amount, term in paid_by.items()}
    for amount, table in tables.items():
        payer = payers.get(table)
        if not isinstance(payer, ast.expr) or source.site[amount] in paid_by:
            continue
        guard = next(source.guards(amount), None)
        entry = source.parents[amount]
        if isinstance(entry, ast.Dict):
            entry = entry.keys[entry.values.index(amount)] or amount
        is_generic = _is_for_other_tasks(player, guard, entry)
        if payer in player.terms.used_by and player.terms.is_bonus(payer) and not is_generic:
            yield misuse(
                [guard, amount, next(source.guards(payer), payer)],
                f"The amount on line {amount.lineno} is never paid, not even on a solution, "
                "though others like it are.",
                _WATCH,
                witness=player.witness(player.bank.of_kind("solution")[0]),
            )


def _dead_milestones(player: Player) -> Iterator[Finding]:
    """A test of `info` alone that never holds, in front of something to be remembered."""
    source = player.source
    for branch in source.all(ast.If):
        test, first = branch.test, branch.body[0]
        if first.lineno in player.line_counts or not _remembers(first):
            continue
        if _is_for_other_tasks(player, test):
            continue
        parts = _parts_met(player, test)
        of_info = source.reads(test, "info") and not source.reads(test, "state")
        never = [part for part in parts if (source.site[part], True) not in player.tracer.outcomes]
        last = never[-1] if never and isinstance(never[-1], ast.Compare) else None
        if of_info and last and not isinstance(last.ops[0], ast.Is | ast.IsNot | ast.NotIn):
            yield misuse(
                [test, first, *source.definitions(last, depth=1)],
                f"Line {first.lineno} never runs, not even on a solution: {_why(player, test)}.",
                _WATCH,
                witness=player.witness(player.bank.of_kind("solution")[0]),
            )


def _remembers(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr="add"))):
            return True
        case ast.Assign(value=ast.Constant(value=True)):
            return True
    return False


def _dead_bonuses(player: Player) -> list[ast.expr]:
    terms, site = player.terms, player.source.site
    dead = [term for term in terms.leaves if site[term] not in player.tracer.paying]
    return [
        term
        for term in dead
        if terms.is_bonus(term)
        and not _is_a_fallback(player, term)
        and not _is_meant_not_to_run(player, term)
    ]


def _is_meant_not_to_run(player: Player, term: ast.expr) -> bool:
    """It is behind a switch that is off, or it is a cap that is never reached."""
    source = player.source
    guards = list(source.guards(term))
    switches = (part for guard in guards for part in _parts_met(player, guard))
    if any(source.number(part) == 0 for part in switches):
        return True
    match source.parents[term], guards:
        case ast.Assign(targets=[target]), [ast.Compare(left=left), *_]:
            return ast.unparse(left) == ast.unparse(target)
    return False


def _is_a_fallback(player: Player, term: ast.expr) -> bool:
    """It is in an `except`, or another branch of its `if` pays the same on success."""
    source = player.source
    chain = source.enclosing(term, ast.If)
    while chain and getattr(source.parents[chain], "orelse", None) == [chain]:
        chain = source.enclosing(chain, ast.If)
    if chain and _has_other_branch_that_pays(player, chain, term):
        return True
    return source.enclosing(term, ast.ExceptHandler) is not None


def _has_other_branch_that_pays(player: Player, chain: ast.If, term: ast.expr) -> bool:
    source, last = player.source, player.ledger(player.bank.reference).steps[-1:]
    twins = (n for n in ast.walk(chain) if n is not term and ast.dump(n) == ast.dump(term))
    return any(source.site[twin] in parts for twin in twins for parts in last)


def _never_paid(player: Player, term: ast.expr) -> Finding:
    source, tracer = player.source, player.tracer
    if source.site[term] in tracer.evaluated:
        inputs = sorted(source.definitions(term), key=lambda value: -value.lineno)
        return misuse(
            [term, *(value for value in inputs if source.reads(value, "state")), *inputs],
            f"Line {term.lineno} runs, but its bonus is zero in every episode tried.",
            "Check the values that go into it, and the order in which they are updated.",
        )
    guard = next((test for test in source.guards(term) if _parts_met(player, test)), term)
    values = source.definitions(guard, depth=1)
    events = f"This task's events are: {'; '.join(player.bank.task.events)}."
    constants = [value for value in values if isinstance(value, ast.Constant)]
    return misuse(
        [guard, term, *constants, *values],
        f"The bonus on line {term.lineno} is never paid, not even on a solution: "
        f"{_why(player, guard)}.",
        events if player.bank.task.events and _is_for_other_tasks(player, guard) else _WATCH,
        witness=player.witness(player.bank.of_kind("solution")[0]),
    )


def _why(player: Player, guard: ast.expr) -> str:
    source, tracer = player.source, player.tracer
    parts = _parts_met(player, guard)
    fixed = [part for part in parts if not tracer.varies(source.site[part])]
    cause = "its conditions never hold together"
    if fixed:
        truth = (source.site[fixed[-1]], True) in tracer.outcomes
        cause = f"`{ast.unparse(fixed[-1])}` is {'always' if truth else 'never'} true"
        if earlier := parts[: parts.index(fixed[-1])]:
            cause += f" by the time that `{ast.unparse(earlier[-1])}` lets it be tested"
    return cause


def _parts_met(player: Player, test: ast.expr) -> list[ast.expr]:
    """The parts of a test that were ever evaluated, from left to right."""
    source, met = player.source, {site for site, _ in player.tracer.outcomes}
    parts = (part for part in ast.walk(test) if isinstance(part, ast.expr))
    tested = (part for part in parts if is_tested(part, source) and source.site[part] in met)
    return sorted(tested, key=lambda part: (part.lineno, part.col_offset))
