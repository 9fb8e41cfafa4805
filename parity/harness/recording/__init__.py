"""R's side of a comparison: reading a script, recording its run, and storing that."""
