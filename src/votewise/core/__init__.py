"""The types and small sums that every layer shares."""
