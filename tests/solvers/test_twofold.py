import numpy as np
import pytest
from mpmath import mp
from scipy import sparse

from softsvm_lib import RBF, Polynomial
from softsvm_lib._core import twofold

from ..true_gap import kernel_values, precisely

RANDOM = np.random.default_rng(0)
X = (RANDOM.normal(size=(9, 6)) + 30) * (RANDOM.random((9, 6)) < 0.7)


@pytest.mark.parametrize("hold", [np.array, sparse.csr_array])
@pytest.mark.parametrize("kernel", [RBF(0.003), RBF(0.1), Polynomial(3, 0.1, -0.7)])
def test_kernel_values_have_28_digits(kernel, hold):
    points = kernel.prepare(hold(X))
    high, low = kernel.twofold(points, points, None)
    with mp.workdps(60):
        true = kernel_values(kernel, precisely(X), np.arange(9))
        assert abs(precisely(high) + precisely(low) - true).max() < 1e-28 * abs(true).max()


@pytest.mark.parametrize("hold", [np.array, sparse.csr_array])
def test_rbf_values_are_right_at_every_size_and_across_blocks(hold):
    # Exponents from 0 to −170, and blocks of rows that use different columns or none.
    along = np.linspace(0, 13, 150)
    X = np.column_stack([along * (along > 6), 0.3 * along * (along > 12), np.zeros(150)])
    X[-9:, 2] = along[1:10]
    X[80:, 0] = along[::-2][:70]
    kernel = RBF(0.9)
    points = kernel.prepare(hold(X))
    high, low = kernel.twofold(points, points, None)
    with mp.workdps(60):
        true = kernel_values(kernel, precisely(X), np.arange(150))
        assert abs(precisely(high) + precisely(low) - true).max() < 1e-28


def test_a_product_keeps_what_float64_cancels():
    A, v = np.array([[1e17, 1.0, -1e17], [0.1, 0.0, -0.1]]), np.array([3.0, 0.7, 3.0])
    assert twofold.times(A, v)[0].tolist() == [0.7, 0]
