"""Adds to a request what a strategy doesn't know: the person's words and the checker's evidence."""

from rewardlab.engine.designers.interface import RewardRequest
from rewardlab.sessions.checks import Checks


class Briefing:
    def __init__(self, checks: Checks) -> None:
        self._checks = checks
        self._instructions: list[str] = []

    def instruct(self, words: str) -> None:
        """The same words, sent back with several candidates, are one instruction."""
        self._instructions = [*(each for each in self._instructions if each != words), words]

    def __call__(self, request: RewardRequest) -> RewardRequest:
        subject = request.draft or (request.parent and request.parent.revision)
        evidence = self._checks.evidence(subject) if subject else {}
        history = tuple(
            tried.but(has_fault=self._checks.holds_back(tried.revision))
            for tried in request.history
        )
        return request.but(instructions=tuple(self._instructions), history=history, **evidence)
