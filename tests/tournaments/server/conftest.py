from tests.tournaments.server.contest import contest  # noqa: F401
