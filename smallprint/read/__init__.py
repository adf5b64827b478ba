"""A whole policy in, its data practices out."""
