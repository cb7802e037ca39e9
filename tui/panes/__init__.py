"""The parts of the session screen. Each draws a `View`."""
