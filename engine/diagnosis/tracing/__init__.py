"""Runs a reward so that each line accounts for what it read and paid."""
