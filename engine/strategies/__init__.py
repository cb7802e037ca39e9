"""Ways to search for a reward, one file each."""

from rewardlab.engine.strategies.diagnostic import diagnostic
from rewardlab.engine.strategies.lab import Strategy

STRATEGIES: dict[str, Strategy] = {"diagnostic": diagnostic}
