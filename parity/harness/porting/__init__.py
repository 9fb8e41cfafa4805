"""Python's side of a comparison. The port runs in a child process, and is judged there."""
