"""What spans the games. Each reads from top to bottom, and an app's entry points may call it."""
