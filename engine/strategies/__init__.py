"""Ways to search for a reward, one file each."""
