"""Thresholds, metrics and reports."""
