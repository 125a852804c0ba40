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
    # Up to about twice the cube root of n, the runs are too short to be worth a jump.
    j, minus_q = max(2, min(stop, 2 * int(fmpz(n).root(3)))), -n
    for divisor in range(2, j):
        minus_q -= minus_q // divisor
    q = -minus_q
    while q and j < stop:
        less, spare = divmod(q - 1, j)
        run = spare // (2 * less + 1) + 1
        if j + run > stop:
            run = stop - j
        q -= run * (less + 1)
        j += run
    return j - 2, q


def ascend(k: int, q: int) -> int:
    """The least n with q_k = q; each q_k rises with n and skips no value. O(n^(1/3)) steps."""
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
