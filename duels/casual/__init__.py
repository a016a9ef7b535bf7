"""The casual game. A browser plays it, and the site keeps its record."""
