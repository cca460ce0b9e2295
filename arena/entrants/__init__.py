"""Who plays: entrants, how users name them, and the code that they bring."""
