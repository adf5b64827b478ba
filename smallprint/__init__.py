"""The command line, and what uses a trained model."""
