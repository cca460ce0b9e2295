"""Where agents run: inline, in a process, confined, or at the far end of a stream."""
