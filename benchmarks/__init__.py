"""One command behind each published figure. Run them from the checkout, on a quiet Linux machine."""
