"""Starts the C program that is installed in this folder.

It is a package of its own so that the command does not wait for NumPy to load.
"""

import os
import sys


def program() -> str:
    # An editable install has two folders: the sources, and what was built.
    return next(filter(os.path.isfile, (os.path.join(folder, "jampa") for folder in __path__)))


def main() -> None:
    os.execv(program(), ["jampa", *sys.argv[1:]])
