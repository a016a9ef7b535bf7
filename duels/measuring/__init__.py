"""`tile-arcade bench`: asks models and Jev for their moves, saves the answers, and reports."""
