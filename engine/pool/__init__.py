"""MLREF's module pool (arXiv 2608.18827). Nothing here runs a module."""
