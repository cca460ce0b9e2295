"""The agents that come with this arena."""
