"""A careful buyer that sells honestly. The free riders and the curator buy as it does."""
