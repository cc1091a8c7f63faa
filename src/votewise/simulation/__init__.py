"""Datasets, crowds and metrics: the only home of gold."""
