"""Sandboxed processes, the only place where reward code runs."""
