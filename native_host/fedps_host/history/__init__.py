"""What the user searched for and opened."""
