"""Grids of simulations, their results and their reports."""
