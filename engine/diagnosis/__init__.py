"""What is wrong with a reward."""
