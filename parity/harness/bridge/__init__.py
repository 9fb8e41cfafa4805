"""Getting R, running it in a child process, and moving values to and from it."""
