"""Closed forms for the solution of a critical condition, by elimination."""

from math import prod

from flint import fmpz_poly
from sympy import Expr

from ...reals.algebraic import MAX_SHOWN_DEGREE, Algebraic, as_root
from ...reals.krawczyk import Solution
from ...reals.number import Real
from .contacts import Contact
from .elimination import eliminate, events, flip_equations, of_parameter, quotient, univariate
from .exact import MAX_EXACT_BLOCKING, curve
from .family import Family

#: The largest degree of a discriminant that is computed for the sake of a closed form.
MAX_FOLD_DEGREE = 700


def closed_form(solution: Solution, index: int) -> Expr | None:
    """One coordinate of the solution of a `Contact`."""
    contact = solution.system
    assert isinstance(contact, Contact)
    family, number = contact.family, solution.point[index]
    if family.game.blocking > MAX_EXACT_BLOCKING:
        return None
    eliminant = parameter_polynomial(contact)
    if eliminant is None:
        return None
    parameter = as_root(solution.point[-1], eliminant)
    if number is solution.point[-1]:
        return parameter.exact
    minimal = minimal_polynomial(parameter)
    if minimal.degree() > MAX_SHOWN_DEGREE:
        return None
    if contact.kind == "fold":
        zeros = curve(family, MAX_FOLD_DEGREE, swapped=index == 1)
    else:
        g = quotient(family.maps[0], family.x, family.t)
        zeros = g and flip_equations(g)[0]
    polynomial = None if zeros is None else eliminate(zeros, of_parameter(minimal), "t")
    return None if polynomial is None else as_root(number, polynomial).exact


def parameter_polynomial(contact: Contact) -> fmpz_poly | None:
    """A polynomial that vanishes at the parameter of every solution, if the maps are rational."""
    family: Family = contact.family
    if contact.kind == "fold":
        zeros = curve(family, MAX_FOLD_DEGREE)
        return None if zeros is None else prod(events(zeros), start=fmpz_poly([1]))
    if family.play == "escape":
        (equation,) = contact.equations()[1]
        excess = quotient(equation.lhs - 1, family.x, family.t)
        return None if excess is None else univariate(excess[0])
    g = quotient(family.maps[0], family.x, family.t)
    return None if g is None else eliminate(*flip_equations(g), "x")


def minimal_polynomial(number: Real) -> fmpz_poly:
    """The minimal polynomial of a result of `as_root`."""
    if isinstance(number, Algebraic):
        return number.polynomial
    assert number._rational is not None
    return fmpz_poly([-number._rational.p, number._rational.q])
