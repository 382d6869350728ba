"""The machine-readable part of the specification: schema, vectors and conformance cases."""
