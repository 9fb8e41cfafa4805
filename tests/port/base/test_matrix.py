import pytest
from scipy import sparse

from parity.port.base.matrix import as_matrix
from parity.port.errors import InputError


@pytest.mark.parametrize("layout", [sparse.csr_array, sparse.csc_matrix])
@pytest.mark.parametrize("index", [-1, 10**6])
def test_an_index_out_of_range_reaches_no_kernel(layout, index):
    with pytest.raises(InputError, match="malformed"):
        as_matrix(layout(([1.0, 2.0], [0, index], [0, 1, 2]), shape=(2, 2)))
