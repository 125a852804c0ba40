"""Sums, products and integrals, with proved tails and remainders."""
