"""The organiser's end of a contest. `main` puts the server together."""
