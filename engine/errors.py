"""Errors whose message is written for the user."""


class RewardlabError(Exception):
    """The work failed, for the reason in the message."""


class UsageError(RewardlabError):
    """What the user asked for or supplied can't be used."""
