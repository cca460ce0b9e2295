"""The server's ZeroMQ transport."""
