"""Replaying a log through the host, and scoring the orders that come out."""
