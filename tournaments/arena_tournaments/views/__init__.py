"""What the command line, the app and the report share, so that they all show the same."""
