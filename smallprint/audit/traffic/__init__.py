"""What a page loads, from a browser or a HAR file."""
