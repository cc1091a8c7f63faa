"""The public Python interface, which joins the loop to files and databases."""
