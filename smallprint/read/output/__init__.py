"""A reading as people see it: in a terminal or on a page."""
