"""Runs a reward over the bank's episodes: plainly for its returns, or traced for the reasons."""

import ast
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rewardlab.engine.diagnosis.bank import Bank, Episode
from rewardlab.engine.diagnosis.report import Span, Witness
from rewardlab.engine.diagnosis.tracing.instrument import instrumented
from rewardlab.engine.diagnosis.tracing.paid import TASK, Paid, Parts, paid
from rewardlab.engine.diagnosis.tracing.source import Located, Source, lines_of, span_of
from rewardlab.engine.diagnosis.tracing.terms import Terms
from rewardlab.engine.diagnosis.tracing.tracer import Tracer, WatchedInfo
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.reward.program import RewardFailed, RewardProgram, failure_of
from rewardlab.engine.reward.shaper import unpack

RewardFn = Callable[..., Any]


class Crashed(RewardFailed):
    def __init__(self, failure: Failure, episode: Episode) -> None:
        super().__init__(failure)
        self.episode = episode
        """Up to and including the step that failed."""


class TracedStep(NamedTuple):
    shaped: float
    parts: Parts
    """By term, without the task's own reward."""
    lines: list[int]
    state: dict[Any, Any]


@dataclass
class Ledger:
    """What each term paid at each step of one episode."""

    steps: list[Parts]
    totals: Parts


class Player:
    def __init__(self, program: RewardProgram, bank: Bank, heartbeat: Callable[[], None]) -> None:
        self.bank = bank
        self.steps_played = 0
        self.fully_traced = True
        self.line_counts: Counter[int] = Counter()
        self._program = program
        self._heartbeat = heartbeat
        self._pays: dict[Episode, list[float]] = {}
        self._ledgers: dict[Episode, Ledger] = {}
        random.seed(0)
        np.random.seed(0)

    # Lazy, since validation only plays.
    @cached_property
    def source(self) -> Source:
        return Source(self._program.source)

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.source)

    @cached_property
    def tracer(self) -> Tracer:
        return Tracer(self.source)

    @cached_property
    def _traced(self) -> RewardProgram:
        tree = instrumented(self.source, self.terms)
        self._heartbeat()
        return self._program.rewritten(tree, self.tracer.hooks())

    @cached_property
    def is_random(self) -> bool:
        episode = self.bank.of_kind("walk")[0]
        return self.play(episode, self.instance()) != self.pays(episode)

    def node(self, site: int) -> Located:
        node: Any = self.source.nodes[site]
        return node  # type: ignore[no-any-return]

    def ran(self, node: Located) -> bool:
        """Whether its statement has run in any traced episode."""
        statement = node if isinstance(node, ast.stmt) else self.source.enclosing(node, ast.stmt)
        return statement is not None and statement.lineno in self.line_counts

    def pays(self, episode: Episode) -> list[float]:
        if episode not in self._pays:
            self._pays[episode] = self.play(episode, self.instance())
        return self._pays[episode]

    @property
    def loops_played(self) -> list[Episode]:
        """Those that were played to the time limit."""
        return [episode for episode in self._pays if episode.cycle]

    def total(self, episode: Episode) -> float:
        return sum(self.pays(episode))

    def discounted(self, episode: Episode, gamma: float) -> float:
        pays = self.pays(episode)
        return float(gamma ** np.arange(len(pays)) @ pays)

    def play(self, episode: Episode, reward_fn: RewardFn) -> list[float]:
        path = self.bank.unroll(episode)
        pays: list[float] = []
        state: dict[Any, Any] = {}
        try:
            for obs, action, reward, terminated, truncated, info in self.bank.arguments(path):
                result = reward_fn(obs, action, reward, terminated, truncated, info, state)
                shaped, state = unpack(result)
                pays.append(shaped)
        except BaseException as error:
            if not (failure := failure_of(error)):
                raise
            cut = episode._replace(path=tuple(path[: len(pays) + 1]), cycle=())
            raise Crashed(self._located(failure, cut), cut) from None
        self._heartbeat()
        self.steps_played += len(pays)
        return pays

    def ledger(self, episode: Episode) -> Ledger:
        if episode not in self._ledgers:
            self.pays(episode)
            self._ledgers[episode] = self.ledger_with(episode, self.traced_instance())
        return self._ledgers[episode]

    def instance(self) -> RewardFn:
        return self._program.instantiate()

    def traced_instance(self) -> RewardFn:
        return self._traced.instantiate()

    def ledger_with(self, episode: Episode, reward_fn: RewardFn) -> Ledger:
        steps, totals = [], defaultdict[int, float](float)
        try:
            for step in self.trace(episode, reward_fn):
                steps.append(step.parts)
                for site, amount in step.parts.items():
                    totals[site] += amount
        except Exception:  # It ran plainly, so it is random or it notices being traced.
            self.fully_traced = False
        return Ledger(steps, dict(totals))

    def trace(self, episode: Episode, reward_fn: RewardFn) -> Iterator[TracedStep]:
        tracer, lines, ran = self.tracer, self.tracer.lines, []
        state: dict[Any, Any] = {}
        tracer.step = 0
        for obs, action, reward, *flags, info in self.bank.arguments(self.bank.unroll(episode)):
            tracer.step += 1
            Paid.calls[0] += 1
            lines.clear()
            watched = WatchedInfo(info)
            watched.tracer = tracer
            marked = paid(reward, {TASK: reward}) if reward else reward
            result = reward_fn(obs, action, marked, *flags, watched, state)
            shaped, state = unpack(result)
            tracer.kept(state)
            ran += lines
            self._heartbeat()
            parts = {}
            if shaped or type(result[0]) is Paid:
                number = result[0] if type(result[0]) is Paid else shaped
                parts = tracer.term(self.source.catch_all, number).parts.copy()
                parts.pop(TASK, None)
            yield TracedStep(shaped, parts, lines, state)
        self.line_counts.update(ran)

    def by_line(self, parts: Parts) -> dict[int, float]:
        lines: dict[int, float] = defaultdict(float)
        for site, amount in parts.items():
            lines[self.node(site).lineno] += amount
        return {line: round(lines[line], 9) for line in sorted(lines)}

    @cached_property
    def scale(self) -> float:
        """About what success is worth to this reward, which may have rescaled the task's."""
        solution = self.bank.of_kind("solution")[0]
        last, steps = self.pays(solution)[-1], self.ledger(solution).steps
        worth = max(last, last - sum(steps[-1].values()) if steps else 0)
        return worth if worth > 0.05 * self.bank.task.reward_scale else self.bank.task.reward_scale

    def blame(self, site: int) -> tuple[int, ...]:
        """A term's line, then the test that lets it pay, then where it joins the total."""
        term = self.node(site)
        statement, user = self.source.enclosing(term, ast.stmt), None
        if isinstance(term, ast.expr) and not isinstance(statement, ast.AugAssign):
            user = self.terms.used_by.get(term)
            while user and user.lineno == term.lineno:
                user = self.terms.used_by[user]
        return lines_of([term, next(self.source.guards(term), None), user])

    def where_the_total_is_set(self, episode: Episode) -> tuple[int, ...]:
        """Among the last step's lines: the last to set the total anew, then the return."""
        source, terms = self.source, self.terms
        *_, (_, _, ran, _) = self.trace(episode, self.traced_instance())
        used = {term: user for term, user in terms.used_by.items() if term.lineno in ran}
        returned = [term for term, user in used.items() if user is None]
        resets: list[Located] = [
            term
            for term, user in used.items()
            if user in returned and not isinstance(source.parents[term], ast.AugAssign)
        ]
        resets.sort(key=lambda term: -ran.index(term.lineno))
        scalings = [scaling for scaling in terms.scalings if scaling.lineno in ran]
        uses = [name for name in source.all(ast.Name) if source.is_parameter(name, "reward")]
        return lines_of(
            [*resets[:1], *scalings[:1], *(u for u in uses if u.lineno in ran), *returned]
        ) or tuple(ran[-1:])

    def span(self, site: int) -> Span | None:
        """Where a term can be changed without touching the task's reward or another term."""
        node = self.node(site)
        return (
            span_of(node) if isinstance(node, ast.expr) and not self.terms.is_total(node) else None
        )

    def solution(self, level: int) -> Episode | None:
        """The best paid on this level."""
        here = [each for each in self.bank.of_kind("solution") if each.level == level]
        return max(here, key=self.total, default=None)

    def witness(self, episode: Episode) -> Witness:
        solution = self.solution(episode.level)
        is_other = episode.kind != "solution" or episode not in self.bank.episodes
        return Witness(
            story=episode.story,
            script=self.bank.script(episode),
            total=self.total(episode),
            solving=self.total(solution) if solution and is_other else None,
            solving_name="solving" if self.bank.task.has_success else "doing well",
            pay=self.by_line(self.ledger(episode).totals),
        )

    def _located(self, failure: Failure, episode: Episode) -> Failure:
        """A bad return value has no traceback, so trace the episode to see where it arose."""
        if failure.line:
            return failure
        self.tracer.not_finite = None
        try:
            for _ in self.trace(episode, self.traced_instance()):
                self.tracer.not_finite = None
        except Exception:
            site, ran = self.tracer.not_finite, self.tracer.lines
            line = self.node(site).lineno if site is not None else ran[-1] if ran else None
            return failure.but(line=line)
        return failure
