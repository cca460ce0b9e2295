"""The ladder: who plays whom next, and the threads that play those matches."""
