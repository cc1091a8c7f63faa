"""From votes to beliefs. Each public module is one aggregator and defines `fuse`."""
