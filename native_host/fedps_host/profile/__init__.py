"""What the history says about the user. All of it can be rebuilt from the history."""
