"""Recipes, prompts, models, training, merging, scoring, metrics and reports."""
