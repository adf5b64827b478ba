"""Invented sites and third parties, and a server on loopback that answers for all of them."""
