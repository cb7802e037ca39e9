"""PPO, its networks, and evaluation."""
