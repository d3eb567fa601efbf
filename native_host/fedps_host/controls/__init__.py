"""What the user can see and change. The dashboard and the command line both call this."""
