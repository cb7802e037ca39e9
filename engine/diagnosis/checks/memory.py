"""Mistakes in what a reward remembers: `state` that is lost, misspelt, idle or kept too long."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from rewardlab.engine.diagnosis.checks.advice import misuse, nearest
from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.diagnosis.tracing.source import Located, Source, span_of

_EMPTY = ("set()", "{}", "[]", "dict()", "list()")


class Keys:
    """Where each literal key of `state` is read and written."""

    def __init__(self, source: Source) -> None:
        self.reads: dict[str, list[ast.Constant]] = defaultdict(list)
        self.writes: dict[str, list[ast.Constant]] = defaultdict(list)
        state = source.parameter["state"]
        for text, places in source.literals.items():
            for place in places:
                match source.parents[place]:
                    case ast.Subscript(value=ast.Name(id=name), ctx=ast.Store()):
                        self.writes[text].append(place)
                    case ast.Subscript(value=ast.Name(id=name)) if name == state:
                        self.reads[text].append(place)
                    case ast.Compare(comparators=[ast.Name(id=name)]) if name == state:
                        self.reads[text].append(place)
                    case ast.Call(func=ast.Attribute(ast.Name(id=name), "get"), args=[key, *_]):
                        if name == state and key is place:
                            self.reads[text].append(place)
                    case ast.Call(func=ast.Attribute(_, "setdefault"), args=[key, *_]):
                        if key is place:
                            self.writes[text].append(place)


def lost_state(player: Player) -> Iterator[Finding]:
    for reward in player.source.rewards:
        yield from _lost_state(player, reward)


def _lost_state(player: Player, source: Source) -> Iterator[Finding]:
    kept = player.tracer.state_keys[source.path]
    keys, state = Keys(source), source.parameter["state"]
    lost: list[Located] = []
    for key, reads in keys.reads.items():
        if key in kept or not any(player.ran(read) for read in reads):
            continue
        lost += [write for write in keys.writes[key] if player.ran(write)]
        if len(source.literals[key]) == len(reads) and key not in _keywords(source):
            real = nearest(key, [name for name in kept if isinstance(name, str)])
            unread = real and real not in keys.reads
            yield misuse(
                [*reads[:1], *(keys.writes[real or ""][:1]), *reads],
                f"state[{key!r}] is read, but nothing ever sets it.",
                f"Did you mean {real!r}?" if real else "Set it, or remove the test.",
                span=span_of(reads[0]),
                replacement=repr(real) if unread else None,
            )
    if not kept:  # Then it doesn't matter how the keys are written.
        lost += [store for store in _stores_into(source, state) if player.ran(store)]
    if lost:
        returns = [node for node in source.all(ast.Return) if player.ran(node)]
        copies = [node for node in source.all(ast.Assign) if _copies(node, state)]
        yield misuse(
            [*returns[-1:], *copies[:1], *lost],
            f"What line {lost[0].lineno} stores is gone at the next step: it isn't in the state "
            "that is returned.",
            "Return the dict that you write to.",
        )
    for statement in source.entry.body if source.entry else ():
        if wiped := _wipes(statement, source, keys):
            yield misuse(
                [statement],
                f"This resets {wiped} on every step, so nothing is remembered there.",
                "Set it only when it is missing, with `state.setdefault`.",
            )
            return


def _keywords(source: Source) -> set[str | None]:
    return {keyword.arg for keyword in source.all(ast.keyword)}


def _stores_into(source: Source, state: str) -> Iterator[ast.expr]:
    for node in source.shown:
        match node:
            case (
                ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Attribute(value=ast.Name(id=name), attr="setdefault" | "update")
            ) if name == state:
                yield node


def _copies(assignment: ast.Assign, state: str) -> bool:
    return ast.unparse(assignment.value) in (f"dict({state})", f"{state}.copy()", f"{{**{state}}}")


def _wipes(statement: ast.stmt, source: Source, keys: Keys) -> str | None:
    """What this unconditional statement resets before it is read."""
    state = source.parameter["state"]
    if not isinstance(statement, ast.Assign) or source.reads(statement.value, "state"):
        return None
    entry = source.entry
    uses = (name for name in source.all(ast.Name) if name.id == state)
    earlier = [name for name in uses if entry and entry.lineno < name.lineno < statement.lineno]
    match statement.targets[0]:
        case ast.Name(id=name) if name == state and not earlier:
            return "`state`" if keys.reads else None
        case ast.Subscript(value=ast.Name(id=name), slice=ast.Constant(value=str(key))):
            is_fixed = not any(source.reads(statement.value, p) for p in source.parameter)
            lines = [read.lineno for read in keys.reads[key]]
            if name == state and is_fixed and lines and min(lines) > statement.lineno:
                changes = len(keys.writes[key]) > 1 or isinstance(
                    statement.value, ast.Call | ast.List
                )
                return f"state[{key!r}]" if changes else None
    return None


def kept_between_episodes(player: Player) -> Iterator[Finding]:
    """A bonus whose guard lives in a global is paid in the first episode and never again."""
    solution, reward_fn = player.bank.reference, player.traced_instance()
    first, second = (player.ledger_with(solution, reward_fn).totals for _ in range(2))
    for site, amount in first.items():
        if amount > 0 and not second.get(site) and player.ledger(solution).totals.get(site):
            term = player.node(site)
            guard = next(player.source.guards(term), term)
            values = player.source.definitions(guard)
            shared = [each for each in values if not player.source.enclosing(each, ast.FunctionDef)]
            own = player.source.reward_at(term).all(ast.Assign)
            assignments = (each for each in own if each in player.source.tree.body)
            shared += [each.value for each in assignments if ast.unparse(each.value) in _EMPTY]
            yield misuse(
                [guard, *shared[:1], term],
                f"Line {term.lineno} pays in an environment's first episode and never again: what "
                "guards it isn't reset between episodes.",
                "Keep it in `state`, which starts each episode empty, and not in a global.",
                witness=player.witness(solution),
            )
            return


def idle_state(player: Player) -> Iterator[Finding]:
    """Keys that are read only to decide whether to write them again."""
    for reward in player.source.rewards:
        yield from _idle_state(player, reward)


def _idle_state(player: Player, source: Source) -> Iterator[Finding]:
    keys = Keys(source)

    def feeds_itself(read: ast.Constant, key: str) -> bool:
        statement = source.enclosing(read, ast.stmt)
        body = statement.body + statement.orelse if isinstance(statement, ast.If) else [statement]
        setting = {source.enclosing(write, ast.stmt) for write in keys.writes[key]}
        return set(body) <= setting

    idle = [
        key
        for key, writes in keys.writes.items()
        if writes and key in player.tracer.state_keys[source.path]
        if len(source.literals[key]) == len(writes) + len(keys.reads[key])
        if all(isinstance(source.parents[write], ast.Subscript) for write in writes)
        if all(feeds_itself(read, key) for read in keys.reads[key])
    ]
    if idle:
        names = ", ".join(f"state[{key!r}]" for key in idle)
        yield misuse(
            [max(keys.writes[key], key=lambda write: write.lineno) for key in idle],
            f"Nothing that is paid depends on {names}.",
            "Pay for it, or remove it.",
            fault=False,
        )
