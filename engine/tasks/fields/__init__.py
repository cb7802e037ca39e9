"""The `info` fields of each family, on a stock Gymnasium environment.

`export` copies this code, so it may import only numpy, the standard library, and names from
modules that keep the same rule.
"""
