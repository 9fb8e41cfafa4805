"""Small groups of columns that share no row with the rest, solved on their own.

Ties between singular values mostly come from these, such as documents with only their own words.
Apart from the rest they need no iteration, and their vectors do not mix.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

_SMALL = 32  # columns


def small_components(matrix: sparse.csc_array) -> list[np.ndarray]:
    """For each size of small component, an array with one component's columns in each row."""
    rows, columns = matrix.shape
    starts = np.pad(matrix.indptr, (0, rows), mode="edge")
    links = (matrix.data, matrix.indices + columns, starts)
    graph = sparse.csr_array(links, shape=(columns + rows, columns + rows))
    labels = connected_components(graph, directed=False)[1][:columns]
    order = np.argsort(labels, kind="stable")
    sizes = np.bincount(labels)[labels[order]]
    return [order[sizes == size].reshape(-1, size) for size in np.unique(sizes[sizes <= _SMALL])]


def component_eigenpairs(
    matrix: sparse.csc_array, components: np.ndarray
) -> tuple[np.ndarray, sparse.csc_array]:
    """Every eigenpair of the Gram matrix within `components`, which are of one size."""
    count, size = components.shape
    chosen = matrix[:, components.ravel()]
    gram = sparse.coo_array(chosen.T @ chosen)
    stack = np.zeros((count, size, size))
    stack[gram.row // size, gram.row % size, gram.col % size] = gram.data
    values, vectors = np.linalg.eigh(stack)
    positions = np.repeat(components, size, axis=0).ravel()
    entries = (vectors.transpose(0, 2, 1).ravel(), positions, np.arange(count * size + 1) * size)
    return values.ravel(), sparse.csc_array(entries, shape=(matrix.shape[1], count * size))
