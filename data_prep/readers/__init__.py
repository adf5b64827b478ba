"""Users' own files: `records` names the cells of any file, and `dataset` turns labelled records into rows."""
