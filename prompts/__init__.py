"""Prompt templates, and the function that fills them."""
