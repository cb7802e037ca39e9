"""Pure functions from data to styled rows of text."""
