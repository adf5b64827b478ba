"""Users' own files: `formats` turns any of them into records, and `dataset` turns labelled records into rows."""
