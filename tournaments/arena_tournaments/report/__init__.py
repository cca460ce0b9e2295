"""Self-contained HTML: a tournament's report, and the pieces that other reports are made of."""

from arena_tournaments.report.html import Code, Section, page

__all__ = ["Code", "Section", "page"]
