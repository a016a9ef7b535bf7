"""Ratings, their board, and the choice of a rival."""
