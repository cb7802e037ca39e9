"""The session log, the runner that writes it, and the readers that follow it."""
