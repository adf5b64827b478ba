"""Readings as people see them: in a terminal, on a page, or in the extension."""

from pathlib import Path

READING_TEMPLATES = Path(__file__).parent / "templates"
