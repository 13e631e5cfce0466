"""A simulation beside the exact law, down to a probability that plain sampling cannot reach."""

import jampa

result = jampa.simulate(margin=0.5, size=10, constraints=[10, 20, 40], samples=500)
print(result)
