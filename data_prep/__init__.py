"""Corpora, label sets, splitting, downsampling and weights."""
