#!/usr/bin/env python
from arcade.cli import main

if __name__ == "__main__":
    main()
