"""What an organiser chooses about a site."""

from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from arena.entrants.entrant import check_label
from arena.errors import InputError
from arena.inputs.files import read_document, read_text
from arena_protocols.tickets import Address

_LIBRARIES = ("jinja2", "python_multipart", "sse_starlette", "starlette", "uvicorn")


@dataclass(frozen=True)
class SiteOptions:
    """What the pages say, and whom they name."""

    title: str | None = None
    about: str = ""
    """The organiser's own words for the page of rules, as plain text."""
    aliases: dict[str, str] | None = None
    """With None the pages show labels. Otherwise every label that it lacks gets a made-up alias."""


@dataclass(frozen=True)
class ServeOptions:
    """Where a live site listens, and the files for its own TLS."""

    address: Address
    site: SiteOptions = field(default_factory=SiteOptions)
    certificate: Path | None = None
    key: Path | None = None


def read_options(
    title: str | None, about: Path | None, aliases: Path | None, anonymous: bool
) -> SiteOptions:
    """Read the files that the options name, and refuse at once if the extra is missing."""
    if not all(map(find_spec, _LIBRARIES)):
        raise InputError("the site needs the extra `web`. In Arena's folder: pip install '.[web]'")
    text = read_text(about) if about else ""
    if aliases:
        return SiteOptions(title, text, _read_aliases(aliases))
    return SiteOptions(title, text, {} if anonymous else None)


def _read_aliases(path: Path) -> dict[str, str]:
    aliases: dict[str, str] = {}
    for label, alias in read_document(path).items():
        if not (isinstance(alias, str) and alias.strip()):
            raise InputError(f'{path}: {label!r} needs a line of the form "LABEL" = "ALIAS"')
        if check_label(alias) in aliases.values():
            raise InputError(f"{path}: the alias {alias!r} is given twice")
        aliases[check_label(label)] = check_label(alias)
    return aliases
