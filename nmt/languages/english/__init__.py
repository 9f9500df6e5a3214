"""What the English profile knows beyond its word lists."""
