"""`python -m jampa` is the command."""

from jampa_command import main

main()
