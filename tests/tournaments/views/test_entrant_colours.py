import pytest
from matplotlib.colors import to_rgb

from arena_tournaments.views.entrant_colours import Badge


def luminance(colour):
    """The relative luminance of WCAG 2."""
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in to_rgb(colour)]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize(("dark", "paper"), [(True, "#10141c"), (False, "#ffffff")])
def test_32_entrants_have_readable_colours_of_their_own(dark, paper):
    colours = {Badge(index).colour(dark) for index in range(32)}
    assert len(colours) == 32
    for colour in colours:
        low, high = sorted(map(luminance, (colour, paper)))
        assert (high + 0.05) / (low + 0.05) >= 4.5, colour
