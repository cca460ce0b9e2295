"""The studies that reproduce published results in this arena."""
