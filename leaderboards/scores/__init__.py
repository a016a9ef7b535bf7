"""Boards of best scores in classic duels."""
