"""Files and services: requests out, votes in."""
