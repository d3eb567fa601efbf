"""Measuring decoys as a curious keeper of query logs would."""
