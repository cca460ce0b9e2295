"""The optional libraries that the bridge stands on."""

from importlib import util

from arena import InputError


def require_extra() -> None:
    """Say what to install, where an import would only fail."""
    if missing := [name for name in ("pettingzoo", "gymnasium") if not util.find_spec(name)]:
        raise InputError(
            f"the PettingZoo bridge needs {' and '.join(missing)}. "
            "In Arena's folder, run: pip install '.[pettingzoo]'"
        )
