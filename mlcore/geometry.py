"""What space is like in many dimensions."""

import math

from mlcore.numerics.checks import check_count

MAX_DIMENSION = 100_000


def cell_count(bins: int, dimension: int) -> int:
    """M = binsᴰ, exactly. NumPy's integers would overflow at 3⁴⁰."""
    return check_count(bins, "bins") ** check_count(dimension, "dimension", high=MAX_DIMENSION)


def empty_share(n: int, bins: int, dimension: int) -> float:
    """(1 − 1/M)ⁿ: the expected share of M = binsᴰ cells that n uniform samples leave empty."""
    n, cells = check_count(n, "n", low=0), cell_count(bins, dimension)
    if cells == 1:
        return float(n == 0)
    # 1 − 1/M rounds to 1 when M passes 10¹⁶. log1p keeps the difference.
    return math.exp(n * math.log1p(-1 / cells))
