"""The local service behind `smallprint serve` and the browser extension."""
