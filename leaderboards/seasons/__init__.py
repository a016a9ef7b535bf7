"""A Discord server's month, and what its channel hears."""
