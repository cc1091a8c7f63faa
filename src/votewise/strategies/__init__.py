"""What to ask next. Each public module is one strategy and defines `select`."""
