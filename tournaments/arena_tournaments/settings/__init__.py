"""What a user asks for, and the settings that are stored once every default is filled in."""
