"""How far each ansatz is from the exact threshold, in one threaded call."""

import numpy as np
from matplotlib import pyplot

import jampa

margins = np.linspace(-3, 0, 7)
result = jampa.threshold(margins[:, None], steps=[0, 1, "full"])
print(result.to_frame().pivot(index="margin", columns="steps", values="alpha_c"))
result.plot()
pyplot.savefig("thresholds.png")
