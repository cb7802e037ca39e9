"""Who writes rewards."""
