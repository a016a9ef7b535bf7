"""The rules of Blocks World: pure Python and NumPy, with no Django, clock or I/O."""
