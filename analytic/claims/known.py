"""The constants that `identify` knows: the catalog's values, and members of indexed families."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ..errors import AnalyticError
from ..language.evaluation import value_of
from ..language.lines import Scope
from ..language.syntax import Attribute, Call, Name, Node, Statement
from ..reals.number import Real
from ..reals.precision import working
from .sources import catalog_names, read_catalog

_MEMBERS = 36

_CLASSICS = "pi e 1/e 1-1/e phi euler_gamma log(2) sqrt(2) sqrt(pi) cost_alpha cost_beta".split()
#: Each family, with the index of its first member.
_FAMILIES = {
    "cost_switch({0})": 1,
    "cost_win({0}, cost_switch({0}))": 1,
    "best_choice({0}).win": 4,
    "blocking_root({0})": 2,
    "critical(tree_game(poisson(lambda), blocking={0}))": 1,
    "at_critical(tree_game(poisson(lambda), blocking={0})).second": 1,
    "tree_game(uniform({0})).first": 2,
    "tree_game(uniform({0})).second": 2,
    "critical(tree_game(binomial({0}, t)))": 2,
}


class Known(NamedTuple):
    expression: str
    value: Real
    #: Only for finding candidates.
    approximation: float


@cache
def known_constants() -> list[Known]:
    """Every known constant, under each of its expressions."""
    members = (f.format(first + i) for f, first in _FAMILIES.items() for i in range(_MEMBERS))
    found, scope = [], Scope()
    for expression in dict.fromkeys([*_CLASSICS, *members, *_catalog_sides()]):
        try:
            value = value_of(scope.read(expression), {})
        except AnalyticError:
            continue
        if not isinstance(value, Real):
            continue
        with working(64):
            ball = value.ball()
        # A decimal near 1/2 or 3 resembles nothing in particular.
        short = value._rational is not None and 10**4 % value._rational.q == 0
        if not short and ball.is_finite() and ball.rel_accuracy_bits() > 24:
            found.append(Known(expression, value, float(ball.mid())))
    return found


def _catalog_sides() -> Iterator[str]:
    """The quantities that the catalog gives digits or closed forms for."""
    for source in read_catalog(catalog_names()):
        for claim in source.claims:
            tree = claim.tree
            if not isinstance(tree, Statement) or tree.clauses or claim.erratum:
                continue
            stated = tree.printed is not None or tree.relations == ("==",)
            if stated and tree.sides[0].names and (text := _written_out(tree.sides[0])):
                yield text


def _written_out(node: Node) -> str | None:
    """The node's text with each definition's in place of its name; None if one has parameters."""
    text, position = "", node.start
    for part in node.walk():
        if isinstance(part, Name) and part.definition is not None:
            body = part.definition.body
            inner = None if part.definition.parameters else _written_out(body)
            if inner is None:
                return None
            bare = isinstance(body, Attribute | Call | Name)
            text += node.source[position : part.start] + (inner if bare else f"({inner})")
            position = part.end
    return text + node.source[position : node.end]
