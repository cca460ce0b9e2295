"""Playing a plan, and going through a recorded match again."""
