"""What a job may use once it has locked down."""

from pydantic import PositiveFloat, PositiveInt

from rewardlab.engine.frozen import Frozen


class Limits(Frozen):
    cpu_seconds: PositiveFloat = 5.0
    """CPU time between two heartbeats."""
    blocked_seconds: PositiveFloat = 10.0
    """Time spent asleep or blocked between two heartbeats."""
    memory_mb: PositiveInt = 2048
    """On top of what the worker holds when it locks down."""
    printed_chars: PositiveInt = 4000
