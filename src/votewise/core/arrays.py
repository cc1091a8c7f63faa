"""Names for the arrays that pass between layers, for n items and k classes."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]

Beliefs: TypeAlias = Floats
"""Shape (n, k); each row sums to one."""

Matrix: TypeAlias = Any
"""One row an item: a NumPy array or a SciPy CSR matrix."""

NO_LABEL = -1
"""Stands in an array of class numbers where there is no class."""
