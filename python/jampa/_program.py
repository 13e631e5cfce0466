"""Where the command is."""

import os

import jampa


def program() -> str:
    # An editable install has two folders: the sources, and what was built.
    paths = (os.path.join(folder, "bin", "jampa") for folder in jampa.__path__)
    return next(filter(os.path.isfile, paths))
