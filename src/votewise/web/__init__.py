"""The voting page, the dashboard and the JSON API."""
