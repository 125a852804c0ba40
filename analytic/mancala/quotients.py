"""Between the number of stones n and the stones beyond a bin, without building the board.

The stones beyond bin k number (k + 1)·q_k, where q_0 = n and q_k = ⌊k·q_(k−1)/(k + 1)⌋. So q
falls by ⌈q/(k + 1)⌉ at each bin. Once that is small it stays the same for many bins, and the
whole run is one jump.
"""

from math import isqrt

from flint import fmpz


def descend(n: int, last: int | None = None) -> tuple[int, int]:
    """(k, q_k) at bin `last`, or at the board's last bin if that comes first. O(n^(1/3)) steps."""
    stop = 2 * isqrt(n) + 3 if last is None else last + 2  # a board is at most 2√n long
    q, j = n, 2
    # Runs begin near the cube root of n.
    single = min(stop, _cube_root(n))
    for divisor in range(j, single):
        q += -q // divisor
    j = max(j, single)
    while q and j < stop:
        fall = -(-q // j)
        run = (q - (fall - 1) * j - 1) // (2 * fall - 1) + 1
        if run > stop - j:
            run = stop - j
        q -= run * fall
        j += run
    return j - 2, q


def ascend(k: int, q: int) -> int:
    """The least n with q_k = q; each q_k rises with n and skips no value. O((kq)^(2/3)) steps."""
    while q and k:
        rise = -(-q // k)
        if 2 * rise > k:  # no more runs
            for divisor in range(k, 0, -1):
                q -= -q // divisor
            break
        run = (rise * k - q) // (2 * rise) + 1
        q += run * rise
        k -= run
    return q


def _cube_root(n: int) -> int:
    return int(fmpz(n).root(3))
