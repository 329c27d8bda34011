#!/usr/bin/env python
"""The `goldfinch` command, from a checkout. Django's own commands work here too."""

from annotator.cli import main

if __name__ == "__main__":
    main()
