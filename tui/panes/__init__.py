"""The parts of the screens. Each draws a `View`, or a `Moment` of an episode."""
