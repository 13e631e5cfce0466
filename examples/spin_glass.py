"""Ground-state energies: a spherical mixture, and the constants of Max-kXOR."""

import jampa

print(jampa.ground_state(mix={3: 5 / 7, 16: 2 / 7}))
print(jampa.ground_state(model="max-xor", arity=[2, 3, 4]))
