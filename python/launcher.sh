#!/bin/sh
# Starts the C program in the Python package. Asking Python where that is takes longer than most
# runs do, so it is asked only if the package is not in its usual place beside this script.
self=$(readlink -f "$0")
for program in "${self%/*}"/../lib*/python3*/*-packages/jampa/bin/jampa; do
    [ -x "$program" ] && exec "$program" "$@"
done
exec python3 -m jampa "$@"
