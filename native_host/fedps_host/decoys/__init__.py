"""Decoy queries: what they say, when they leave, and the record of those sent."""
