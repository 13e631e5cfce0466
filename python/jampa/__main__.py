"""`python -m jampa` is the command."""

import os
import sys

from jampa._program import program

os.execv(program(), ["jampa", *sys.argv[1:]])
