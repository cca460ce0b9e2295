"""Pickling a caller's own classes, with all that they need and that is not installed."""

import io
import sys
import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cloudpickle
import msgspec
from msgspec import Struct, structs

from arena.catalogue.locations import is_installed
from arena.catalogue.registry import registry

_CONFIG = (
    *("array_like", "cache_hash", "dict", "eq", "forbid_unknown_fields", "frozen", "gc"),
    *("omit_defaults", "order", "repr_omit_defaults", "tag", "tag_field", "weakref"),
)
_GENERATED = {
    *("__annotations__", "__dict__", "__match_args__", "__module__", "__slots__"),
    *("__struct_encode_fields__", "__struct_fields__", "__weakref__"),
}

_rebuilt: weakref.WeakValueDictionary[str, type[Struct]] = weakref.WeakValueDictionary()
"""An arena and an agent that both carry a struct must end up with one class."""


def pickle_by_value(value: object) -> bytes:
    """Pickle `value`, so that it loads where the caller's scripts and modules are not at hand."""
    plugins = registry().distributions
    loose = [
        module
        for name, module in list(sys.modules.items())
        if getattr(module, "__name__", None) == name
        and isinstance(file := vars(module).get("__file__"), str)
        and name.partition(".")[0] not in plugins
        and not is_installed(Path(file))
        and name not in cloudpickle.list_registry_pickle_by_value()
    ]
    for module in loose:
        cloudpickle.register_pickle_by_value(module)
    try:
        _Pickler(pickled := io.BytesIO()).dump(value)
    finally:
        for module in loose:
            cloudpickle.unregister_pickle_by_value(module)
    return pickled.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle fills in an empty class, but a struct needs its fields when it is made."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, msgspec.Meta):
            return partial(msgspec.Meta, **dict(value.__rich_repr__())), ()
        reduced = super().reducer_override(value)
        if reduced is NotImplemented or not (isinstance(value, type) and issubclass(value, Struct)):
            return reduced
        fields = [(each.name, each.type, _field_options(each)) for each in structs.fields(value)]
        members = {
            name: member
            for name, member in vars(value).items()
            if name not in (*_GENERATED, *value.__struct_fields__) and "msgspec" not in name
        }
        config = {name: getattr(value.__struct_config__, name) for name in _CONFIG}
        config |= {"bases": value.__bases__, "module": value.__module__}
        config["kw_only"] = value.__match_args__ != value.__struct_fields__
        key = f"{value.__qualname__} {id(value)}"
        checks = "__post_init__" in members
        return _rebuild, (key, value.__name__, fields, config, checks), members, None, None, _fill


def _field_options(field: structs.FieldInfo) -> dict[str, Any]:
    if field.default_factory is msgspec.NODEFAULT:
        return {"name": field.encode_name, "default": field.default}
    return {"name": field.encode_name, "default_factory": field.default_factory}


def _rebuild(
    key: str, name: str, fields: list[Any], config: dict[str, Any], checks: bool
) -> type[Struct]:
    """Make a struct without its methods, which may refer back to it."""

    def post_init(self: Struct) -> None:
        check: Callable[[Struct], None] = vars(made)["__post_init__"]
        check(self)

    if (made := _rebuilt.get(key)) is None:
        specified = [(field, kind, msgspec.field(**options)) for field, kind, options in fields]
        namespace = {"__post_init__": post_init} if checks else {}
        _rebuilt[key] = made = msgspec.defstruct(name, specified, namespace=namespace, **config)
    return made


def _fill(kind: type[Struct], members: dict[str, Any]) -> None:
    for name, member in members.items():
        setattr(kind, name, member)
