"""Readings as people see them: in a terminal, on a page, or in the extension."""
