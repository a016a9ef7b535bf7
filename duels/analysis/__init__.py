"""The analysis board: the engine's opinion of any position, for pages and programs."""
