"""A text as overlapping windows of tokens that remember their characters."""

from tokenizers import Tokenizer


class WindowTokenizer:
    def __init__(self, tokenizer: Tokenizer, max_length: int) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer.to_str())
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(max_length, stride=max_length // 4)
        # `[SEP]` in a policy stays text.
        self._tokenizer.encode_special_tokens = True

    def encode(self, text: str) -> list[tuple[list[int], list[tuple[int, int]]]]:
        """Each window's tokens, and their starts and ends in the text."""
        encoded = self._tokenizer.encode(text)
        # Some tokenizers count the space before a word as part of it.
        return [
            (part.ids, [(end - len(text[start:end].lstrip()), end) for start, end in part.offsets])
            for part in [encoded, *encoded.overflowing]
        ]
