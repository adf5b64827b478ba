"""What all pages and all terminal output share, for training and for reading alike. It imports no torch."""
