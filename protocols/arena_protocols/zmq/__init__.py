"""The network transport: ZeroMQ, always encrypted and authenticated by CURVE."""
