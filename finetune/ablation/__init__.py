"""Prompt ablations: a grid of prompt settings over models, chosen on validation rows and scored once on test rows."""
