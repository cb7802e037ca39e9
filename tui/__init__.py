"""Textual screens that show a session's events and send decisions."""
