"""A study's report carries the data of its plots, so that no figure needs the study run again."""

import base64
import re
from pathlib import Path

import numpy as np
from msgspec import msgpack

from arena.errors import InputError
from arena.scene import Scene
from arena_tournaments.figures.plots import Picture, pictures
from arena_tournaments.report.markup import Html

_EMBEDDED = re.compile(rb'<template data-plots="([A-Za-z0-9+/=]*)">')


def embed(study: str, scene: Scene) -> Html:
    """An element that shows nothing."""
    data = msgpack.encode((study, pictures(scene)), enc_hook=lambda each: np.asarray(each).tolist())
    return Html(f'<template data-plots="{base64.b64encode(data).decode()}"></template>')


def embedded_in(report: Path) -> dict[str, list[Picture]]:
    """The plots of each study in a report."""
    decode = msgpack.Decoder(tuple[str, list[Picture]]).decode
    try:
        if found := _EMBEDDED.findall(report.read_bytes()):
            return dict(decode(base64.b64decode(each)) for each in found)
    except OSError as error:
        raise InputError(f"cannot read {report}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"the plots in {report} are damaged: {error}") from None
    raise InputError(
        f"{report} holds no data for plots. Give a tournament's results file, or make a study's "
        "report again with `arena reproduce`."
    )
