"""Votes from a team in a running Label Studio."""
