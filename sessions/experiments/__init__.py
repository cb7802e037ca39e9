"""Suites of sessions: planning and running them, statistics and reports."""
