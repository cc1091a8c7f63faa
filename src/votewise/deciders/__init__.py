"""Which evidence a decision rests on. Each public module defines `believe`."""
