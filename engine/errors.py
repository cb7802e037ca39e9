"""Errors whose message is written for the user."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class RewardlabError(Exception):
    """The work failed, for the reason in the message."""


class UsageError(RewardlabError):
    """What the user asked for or supplied can't be used."""


class NotGranted(UsageError):
    """The sandbox stopped the environment, and a task file could allow what it tried."""


def first_problem(error: "ValidationError") -> str:
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
