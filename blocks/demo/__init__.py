"""Scripted builders for `tile-arcade demo`. They play through the public API, as any agent does."""
