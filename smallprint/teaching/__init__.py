"""`smallprint label`: a model labels texts, for a student to train on or for people to correct."""
