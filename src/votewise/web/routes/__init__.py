"""The server's routes, one module for each kind of caller."""
