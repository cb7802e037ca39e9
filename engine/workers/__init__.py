"""Sandboxed processes, the only place where reward code runs.

runner (pool, launcher) ──starts──▶ fork server (server, watchdog) ──forks──▶ worker
"""
