"""Each public module is one named classifier and defines `build`."""
