"""Colourings in two colours with no set of one colour."""

from .layout import Layout, bits, lowest, without


def find_colouring(layout: Layout) -> int | None:
    """The red elements of such a colouring, or None if there is none, by backtracking."""
    if layout.levels[0] or layout.levels[1]:
        return None
    weights = [1 << max(60 - 2 * k, 0) for k in range(len(layout.levels))]
    # Each colour's levels hold the sets that might yet be all of that colour.
    stack = [((layout.levels, layout.levels), layout.free, 0)]
    while stack:
        levels, free, red = stack.pop()
        alive = sum(levels[0]) | sum(levels[1])
        if not alive:
            return red
        if levels[0][1] or levels[1][1]:
            colour = 0 if levels[1][1] else 1
            x, colours = lowest(layout.masks[lowest(levels[1 - colour][1])] & free), [colour]
        else:
            reds, blues = (layout.loads(side, bits(free), weights) for side in levels)
            x = max(reds, key=lambda x: reds[x] + blues[x])
            colours = [0, 1] if reds[x] > blues[x] else [1, 0]
            if free == layout.free:  # the colours can be exchanged
                colours = [0]
        rest = free ^ 1 << x
        for colour in colours:
            own = layout.claim(levels[colour], rest, x)
            other = without(levels[1 - colour], layout.through[x])
            if not own[0]:
                stack.append(
                    ((other, own), rest, red) if colour else ((own, other), rest, red | 1 << x)
                )
    return None
