"""The `votewise` command: parse, call, render."""
