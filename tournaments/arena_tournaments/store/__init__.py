"""The results file: its layout, and reading, writing, exporting and verifying it."""
