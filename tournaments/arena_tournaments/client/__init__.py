"""The player's and the spectator's end of a contest. Nothing here needs Linux."""
