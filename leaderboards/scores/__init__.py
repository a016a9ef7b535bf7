"""Boards of best scores in classic duels and counted games."""
