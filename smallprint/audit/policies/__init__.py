"""Finding each party's policy."""
