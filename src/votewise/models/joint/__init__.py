"""One calibrated belief for each item, from its features, its votes and their workers."""
