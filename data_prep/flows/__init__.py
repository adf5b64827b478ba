"""Flows: what one sentence says is done with a type of data. Training and reading share this vocabulary and format."""
