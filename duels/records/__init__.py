"""Any game as a game record: finding one by its id, and opening and writing 2048verse's files."""
