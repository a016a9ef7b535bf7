"""Heats' results: the daily's board, and game nights."""
