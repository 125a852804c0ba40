"""Roots, extrema, systems of equations, and statements about a whole interval."""
