"""The engine of the ordinary game. Only `weights` may be imported without loading Numba."""
