"""Reward source: finding it in a reply, loading it and calling it."""
