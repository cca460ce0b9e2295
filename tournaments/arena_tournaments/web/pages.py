"""The public pages, made from a feed. The live site and `arena publish` both use them.

All pages lie in one folder and link to each other by name, so they work under any address.
"""

import hashlib
import re
from collections.abc import Collection
from datetime import datetime
from importlib import resources
from typing import Any

import jinja2
from msgspec import structs

from arena.errors import InputError
from arena.scene import Scene, Table
from arena.text import counted, printable
from arena_tournaments.feed import Details, MatchLine, Page, Query, Replay, State
from arena_tournaments.ranking.standings import Provisional, Standing
from arena_tournaments.report.html import asset
from arena_tournaments.report.markup import Html, labelled
from arena_tournaments.report.replays import player_html, replay_html
from arena_tournaments.report.scenes import scene_html
from arena_tournaments.report.standings import curves_scene, pairwise_scene, standings_html
from arena_tournaments.server.closing import spell_time
from arena_tournaments.views.entrant_colours import Badges
from arena_tournaments.views.numbers import cells, digits_for, figure, margin
from arena_tournaments.web.about import About
from arena_tournaments.web.public_feed import PublicFeed

PAGE_OF_MATCHES = 50
RECENT_MATCHES = 8
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'"
)

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    finalize=lambda value: printable(value, keep="\n\t") if type(value) is str else value,
)
_templates.globals.update(
    cells=cells, counted=counted, digits_for=digits_for, figure=figure, margin=margin, zip=zip
)


def _sentence(message: str) -> str:
    """An error's message with a capital and a full stop, unless it starts with a file's name."""
    first, space, rest = message.partition(" ")
    return (
        f"{first.capitalize() if first.isalpha() else first}{space}{rest}".removesuffix(".") + "."
    )


_templates.filters.update(sentence=_sentence, moment=spell_time)


def compile_templates() -> None:
    """Do now what would otherwise slow the first visit to each page."""
    for name in _templates.list_templates():
        _templates.get_template(name)


def static_files() -> dict[str, str]:
    """The style, the script and the icon by name. The first two begin with the report's."""

    def own(name: str) -> str:
        return resources.files(__package__).joinpath("static", name).read_text(encoding="utf-8")

    return {
        "site.css": asset("style.css") + own("site.css"),
        "site.js": asset("replay.js") + own("site.js"),
        "icon.svg": own("icon.svg"),
    }


def entrant_key(label: str) -> str:
    """A label as it stands in an address: readable, unique, and safe as part of a file's name."""
    words = "-".join(re.findall("[a-z0-9]+", label.lower()))[:40]
    return f"{words}-{hashlib.sha256(label.encode()).hexdigest()[:8]}".removeprefix("-")


class Pages:
    """The pages of one state of a tournament."""

    PLAIN = ("bracket", "live", "plots", "rules")
    """The pages that need nothing but their template."""

    def __init__(
        self,
        feed: PublicFeed,
        about: About,
        state: State,
        *,
        published: Collection[int] | None = None,
        closes: datetime | None = None,
        has_accounts: bool = False,
    ) -> None:
        """`published` makes a static site, in which only these matches have pages."""
        self.feed, self.about, self.state = feed, about, state
        self.published, self.closes, self.has_accounts = published, closes, has_accounts
        self.badges = Badges(state.labels)
        self.labels = {entrant_key(label): label for label in state.labels}
        self.kept: dict[str, bytes] = {}
        """Pages that a server has made from this state, by their addresses."""

    @property
    def is_live(self) -> bool:
        return self.published is None

    @property
    def has_bracket(self) -> bool:
        return "knockout" in self.state.format

    def render(self, template: str, **values: Any) -> str:
        """Fill a template, which also gets these pages as `site`."""
        return _templates.get_template(template).render(
            site=self, state=self.state, about=self.about, policy=POLICY, **values
        )

    def index(self) -> str:
        featured = None
        if self.published:
            featured = self.feed.match(max(self.published))
        return self.render("index.html", featured=featured)

    def matches(self, key: str | None = None, page: int = 1) -> str:
        """A page of the list of matches, perhaps only those of the entrant with this key."""
        label = None if key is None else self._label(key)
        query = Query(entrant=label, offset=(page - 1) * PAGE_OF_MATCHES, limit=PAGE_OF_MATCHES)
        found = self.feed.matches(query)
        pages = max(1, -(-found.total // PAGE_OF_MATCHES))
        return self.render("matches.html", found=found, label=label, page=page, pages=pages)

    def published_matches(self) -> str:
        """The list of a static site, which has just the matches with pages."""
        numbers = sorted(self.published or (), reverse=True)
        lines = [self.feed.matches(Query(f"#{number}")).lines[0] for number in numbers]
        found = Page(lines, self.feed.matches(Query(limit=1)).total)
        return self.render("matches.html", found=found, label=None, page=1, pages=1)

    def match(self, number: int) -> str:
        return self.render("match.html", replay=self.feed.match(number))

    def entrant(self, key: str) -> str:
        label, state = self._label(key), self.state
        lines: list[Standing | Provisional] = [*state.standings, *state.provisional]
        found = self.feed.matches(Query(entrant=label, limit=10 if self.is_live else 500))
        return self.render(
            "entrant.html",
            label=label,
            line=next((line for line in lines if line.entrant == label), None),
            scene=self._entrant_scene(self.feed.entrant(label)),
            lines=[line for line in found.lines if self.has_page(line.number)],
        )

    def regions(self) -> dict[str, str]:
        """The parts of pages that update themselves, by the name in their `data-region`."""
        names = ["status", "standings", "recent"]
        if self.has_bracket:
            names.append("bracket")
        return {name: self.render("region.html", name=name) for name in names}

    # The rest is what templates call.

    def entrant_page(self, label: str) -> str:
        return f"entrant-{entrant_key(label)}.html"

    def entrant_key(self, label: str) -> str:
        return entrant_key(label)

    def has_page(self, number: int) -> bool:
        return self.published is None or number in self.published

    def badged(self, label: str) -> Html:
        return Html(labelled(label, self.badges.named(label)))

    def standings(self) -> Html:
        return standings_html(self.state, self.badges, self.entrant_page)

    def recent(self) -> list[MatchLine]:
        return self.feed.matches(Query(limit=RECENT_MATCHES)).lines

    def scene(self, scene: Scene) -> Html:
        return scene_html(scene, self.badges)

    def plots(self) -> Scene:
        """What the format adds, unless that is a bracket, and then the pairs and the curves."""
        own = [] if self.has_bracket else self.state.scene
        return [*own, *curves_scene(self.state), *pairwise_scene(self.state.pairwise)]

    def player(self, replay: Replay) -> Html:
        """A static page carries its frames. A live one is sent at once, and then fetches them."""
        arena, labels = self.state.arena, self.state.labels
        if self.is_live:
            return player_html(arena, replay, labels, f'data-source="match-{replay.number}.frames"')
        return replay_html(arena, replay, labels)

    def _label(self, key: str) -> str:
        if key not in self.labels:
            raise InputError("there is no such entrant")
        return self.labels[key]

    def _entrant_scene(self, details: Details) -> Scene:
        scene: Scene = []
        if details.opponents:
            rows: list[list[str | float]] = [
                [each.name, each.meetings, each.score, f"{each.ahead or 0:.0%}"]
                for each in sorted(details.opponents, key=lambda each: -each.score)
            ]
            scene.append(Table("By opponent", ["opponent", "meetings", "score", "ahead"], rows))
        if lines := [line for line in self.state.curves.lines if line.label == details.label]:
            scene.append(structs.replace(self.state.curves, lines=lines))
        if len(details.seats) > 1:
            rows = [[each.name, each.meetings, each.score] for each in details.seats]
            scene.append(Table("By seat", ["seat", "matches", "score"], rows))
        return scene
