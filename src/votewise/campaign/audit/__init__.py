"""Checking decisions against a trusted person's labels on a random sample."""
