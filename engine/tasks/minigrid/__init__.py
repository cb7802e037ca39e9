"""The paper's nine MiniGrid tasks, on a batched numba kernel."""
