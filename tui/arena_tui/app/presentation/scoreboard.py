"""The big scores and the banner."""

from collections.abc import Mapping

from arena_tournaments.views.numbers import digits_for, figure
from arena_tui.app.presentation.announcements import Announcement
from arena_tui.render.big_digits import HEIGHTS, big_lines, write_big
from arena_tui.render.canvas import Canvas, clip
from arena_tui.render.theme import CellStyle, Theme

MOST_SCORES = 5
NARROWEST_SCORE = 18


def scoreboard_height(screen_height: int) -> int:
    return 2 + HEIGHTS[2] if screen_height >= 36 else 1 + HEIGHTS[1]


def draw_scores(canvas: Canvas, scores: Mapping[str, float | None], theme: Theme) -> None:
    """Two keep their sides, and of more the leaders come first. None is a hidden score."""
    known = [score for score in scores.values() if score is not None]
    digits = 0 if all(score % 1 == 0 for score in known) else digits_for(known)
    labels = list(scores)
    if len(labels) > 2:
        labels.sort(key=lambda label: -(scores[label] or 0))
    texts = {
        label: "?" if (score := scores[label]) is None else figure(score, digits)
        for label in labels[:MOST_SCORES]
    }
    if not texts:
        return

    def fitting(scale: int) -> int:
        widest = max(len(big_lines(text, scale)[0]) for text in texts.values())
        return canvas.width // max(widest + 5 * scale, NARROWEST_SCORE)

    scale = 2 if canvas.height > HEIGHTS[2] and fitting(2) >= min(len(texts), 3) else 1
    shown = list(texts)[: max(1, fitting(scale))]
    across, top = canvas.width // len(shown), (canvas.height - 1 - HEIGHTS[scale]) // 2
    for place, label in enumerate(shown):
        name, style = theme.named(label)
        if len(shown) < len(labels) and known:
            ahead = sum(score > (scores[label] or 0) for score in known)
            name = f"{ahead + 1}. {name}"
        middle = place * across + across // 2
        canvas.centre(middle, top, clip(name, across - 2), style)
        write_big(canvas, middle, top + 1, texts[label], scale, style)


def draw_banner(canvas: Canvas, announcement: Announcement, theme: Theme) -> None:
    """Fill the canvas with the winner's colour."""
    headline, detail, winner = announcement
    badge = theme.badges.named(winner) if winner else None
    if badge:
        headline = f"{badge.shape}  {headline}  {badge.shape}"
    canvas.fill(0, 0, canvas.width, canvas.height, theme.of(badge).colour or theme.palette.faint)
    top, ink = (canvas.height - 1) // 2, CellStyle(theme.palette.paper)
    canvas.centre(canvas.width // 2, top, clip(headline, canvas.width), ink._replace(bold=True))
    canvas.centre(canvas.width // 2, top + 1, clip(detail, canvas.width), ink)
