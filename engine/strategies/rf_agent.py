"""RF-Agent (Gao et al., 2026): tree search over rewards, with five ways to make a child."""

from dataclasses import dataclass
from itertools import cycle
from random import Random

from pydantic import Field

from rewardlab.engine.designers.interface import RewardRequest, Tried, best_first
from rewardlab.engine.designers.questions import Question, Structured
from rewardlab.engine.events import RevisionRated
from rewardlab.engine.outcomes import Revision
from rewardlab.engine.strategies.lab import Lab, attempt, ranking
from rewardlab.engine.strategies.tree import Node, grow, select

APPROACHES = (
    *("structure", "constants", "crossover", "path"),
    *("structure", "constants", "crossover", "new idea"),
)
ELITE, MOST_PARTNERS, PATH_NODES = 10, 3, 4


class Appraisal(Structured):
    idea: str = Field(min_length=1)
    rating: float = Field(ge=-1, le=1)


@dataclass(frozen=True, kw_only=True)
class Appraise(Question[Appraisal]):
    template = "appraise_reward"
    answer = Appraisal
    revision: Revision

    def keyless(self) -> Appraisal:
        return Appraisal(idea=self.revision.remarks or "A person's reward.", rating=0)


async def rf_agent(lab: Lab) -> list[Revision]:
    root, random, approaches = Node(), Random(lab.seed), cycle(APPROACHES)
    history: list[Tried] = []
    for round in lab.rounds():
        leaf = select(root, round.spent)
        request = lab.first_request.but(template="rf_agent", history=tuple(history))
        requests = [request.but(variant=n, parent=leaf.tried) for n in range(round.size)]
        if leaf.tried:
            requests = [_expansion(each, next(approaches), leaf, random) for each in requests]
        for tried, rating in await lab.each(_child, requests):
            history.append(tried)
            if tried.fitness is not None:
                grow(leaf, Node(tried, rating), tried.fitness, round.spent)
    return ranking(history)


async def _child(lab: Lab, request: RewardRequest) -> tuple[Tried, float]:
    tried = await attempt(lab, request)
    question = Appraise(about=lab.first_request, revision=tried.revision)
    if tried.fitness is None or not (appraisal := await lab.ask(question)):
        return tried.but(idea=tried.revision.remarks), 0.0
    lab.record(RevisionRated(revision=tried.revision.id, **appraisal.model_dump()))
    return tried.but(idea=appraisal.idea), appraisal.rating


def _expansion(request: RewardRequest, approach: str, leaf: Node, random: Random) -> RewardRequest:
    path = [node.tried for node in leaf.path() if node.tried]
    others = [tried for tried in best_first(request.history) if tried is not leaf.tried]
    relatives = []
    if approach == "crossover":
        odds = {rank: 1 / (rank + 2) for rank in range(len(others[:ELITE]))}
        for _ in range(min(random.randint(1, MOST_PARTNERS), len(odds))):
            [rank] = random.choices([*odds], [*odds.values()])
            relatives.append(others[rank])
            del odds[rank]
    elif approach == "path":
        relatives = path[-PATH_NODES:-1]
    elif approach == "new idea":
        elsewhere = [tried for tried in others if tried not in path]
        relatives = random.sample(elsewhere, min(MOST_PARTNERS, len(elsewhere)))
    return request.but(approach=approach, relatives=tuple(relatives))
