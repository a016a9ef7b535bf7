"""2048 as pure Python: the rules, the opponents and the evidence. Nothing here imports Django."""
