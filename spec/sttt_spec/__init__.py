"""The machine-readable part of the specification."""
