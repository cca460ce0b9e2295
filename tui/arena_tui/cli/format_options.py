"""Command-line options that are made from the formats' own, so that any format can have some."""

from collections.abc import Iterator
from typing import Any

import click


class FormatCommand(click.Command):
    """A command with the options of one `format`, or else those of all that are installed."""

    def __init__(self, *arguments: Any, format: str | None = None, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._format = format
        self._added = False

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        # Only now, so that other commands and the list of commands do not load the formats.
        if not self._added:
            self._added = True
            taken = {each.name for each in self.params}
            options = {option.name: option for option in _options(self._format)}
            self.params += [option for name, option in options.items() if name not in taken]
        return super().get_params(ctx)


def _options(only: str | None) -> Iterator[click.Option]:
    from msgspec import NODEFAULT, inspect

    from arena.inputs.convert import alternatives
    from arena_tournaments.settings.format_names import working_formats

    for name, format in working_formats().items():
        info = inspect.type_info(format.options_type)
        if only not in (None, name) or not isinstance(info, inspect.StructType):
            continue
        for field in info.fields:
            extra = getattr(field.type, "extra", None) or {}
            text = (getattr(field.type, "extra_json_schema", None) or {}).get("description", "")
            kind = type(alternatives(field.type)[0])
            names = [extra.get("flag", f"--{field.name.replace('_', '-')}"), field.name]
            text = text if only else f"{name}: {text}"
            if kind is inspect.BoolType and field.default is False:
                yield click.Option(names, is_flag=True, default=None, help=text)
                continue
            if field.default not in (None, NODEFAULT):
                text += f"  [default: {field.default}]"
            yield click.Option(
                names,
                metavar=extra.get("metavar", "N" if kind is inspect.IntType else "VALUE"),
                multiple=kind is inspect.DictType,
                callback=_table if kind is inspect.DictType else _value,
                help=text,
            )


def _value(context: click.Context, option: click.Parameter, text: str | None) -> Any:
    from arena.inputs.convert import literal

    return None if text is None else literal(text)


def _table(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> Any:
    """Texts of the form KEY=VALUE. A key is often a label, which may hold `=` itself."""
    from arena.inputs.convert import literal

    pairs = [text.rpartition("=") for text in texts]
    if not all(key for key, _, _ in pairs):
        raise click.BadParameter(f"each is of the form {option.metavar}")
    return {key.strip(): literal(value) for key, _, value in pairs} or None
