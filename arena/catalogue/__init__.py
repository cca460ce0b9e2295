"""What is installed: the plugins, what they offer, and where their files are."""
