"""What a task is, and its batched environments."""
