"""Cut the data of a call that differs down to a small example, in both languages."""
