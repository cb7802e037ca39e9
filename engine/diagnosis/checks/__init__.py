"""One file for each family of faults."""
