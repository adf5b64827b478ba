"""Asking models through the OpenAI-compatible protocol or batch files, with every reply kept on disk."""
