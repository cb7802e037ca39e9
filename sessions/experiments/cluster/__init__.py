"""Cells on a Ray cluster. Only `connection.py` imports Ray."""
