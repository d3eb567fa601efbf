"""Secure aggregation with dropout recovery: `Member` runs on a host, `Collector` on the server."""
