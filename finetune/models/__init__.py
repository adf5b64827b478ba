"""Loading, quantising, running and merging model weights."""
