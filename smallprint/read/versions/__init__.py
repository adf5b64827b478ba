"""The steps of `changes.compare`: words, the alignment of sentences, and what an edit changes."""
