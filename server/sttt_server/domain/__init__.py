"""Pure sums and decisions: no I/O and no reading of the time."""
