"""The parts of `Library`, one for each kind of work."""
