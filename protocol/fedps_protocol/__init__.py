"""What host and server share. Nothing here touches a socket or a file."""
