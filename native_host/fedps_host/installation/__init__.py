"""Registering the host with browsers, and finding out why they cannot reach it."""
