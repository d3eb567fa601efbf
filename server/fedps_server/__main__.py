"""Lets `python -m fedps_server` stand for `fedps-server`."""

from fedps_server.commands import main

main(prog_name="fedps-server")
