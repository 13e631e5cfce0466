"""Whether two of Fisher's iris species differ by more than chance, though they overlap."""

from sklearn.datasets import load_iris

import jampa

iris = load_iris()
species = iris.target_names[iris.target]
print(jampa.margin(iris.data, species))
print(jampa.structure(iris.data, species, classes=["versicolor", "virginica"]))
