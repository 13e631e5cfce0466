"""How a small network untangles handwritten digits, layer by layer.

The images are Alpaydin and Kaynak's "Optical Recognition of Handwritten Digits" (UCI Machine
Learning Repository), as scikit-learn ships them.
"""

import numpy as np
from matplotlib import pyplot
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

import jampa

images, digits = load_digits(return_X_y=True)
seen, unseen, seen_digits, unseen_digits = train_test_split(
    images / 16, digits, test_size=500, stratify=digits, random_state=0
)
network = MLPClassifier((64, 64, 64), learning_rate_init=0.003, random_state=0)
network.fit(seen, seen_digits)
print(f"The network gets {network.score(unseen, unseen_digits):.0%} of unseen images right.")

activity = unseen
layers = {"pixels": activity}
for depth in range(network.n_layers_ - 2):
    activity = np.maximum(activity @ network.coefs_[depth] + network.intercepts_[depth], 0)
    layers[f"layer {depth + 1}"] = activity

found = jampa.capacity(layers, unseen_digits, samples=1000, shuffles=1, summary=True)
print(found)
print(f"Capacity grows {found.capacity[-1] / found.capacity[0]:.1f} times through the network.")

figure, panels = pyplot.subplots(1, 3, figsize=(11, 3.4), layout="constrained")
for panel, measure in zip(panels, ("capacity", "radius", "dimension"), strict=True):
    found.plot(panel, show=measure)
figure.savefig("network_layers.png", dpi=110)
