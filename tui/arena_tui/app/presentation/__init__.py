"""The view for a projector."""
