"""What is known of a host before it is seen: the shipped table of domains, and the user's own list."""
