"""The server on the network: check-ins and steps over websockets, and a few HTTP pages."""
