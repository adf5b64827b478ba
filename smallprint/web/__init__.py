"""Reaching the web on behalf of pages that are not trusted."""
