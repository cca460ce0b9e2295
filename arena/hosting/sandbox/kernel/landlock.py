"""Landlock, the kernel's file sandbox for ordinary processes. It is three system calls."""

import errno
import os
import stat
import struct
from collections.abc import Mapping
from functools import cache

from arena.hosting.sandbox.kernel.libc import call

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1

EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 0, 1 << 1, 1 << 2, 1 << 3
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_REG = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_REFER, _TRUNCATE = 1 << 13, 1 << 14
_SCOPE_SIGNALS = 1 << 1
_FOR_FILES = EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE

READ = _READ_FILE | _READ_DIR
WRITE = READ | _WRITE_FILE | _TRUNCATE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_REG | _REFER

_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
"""How many file rights each version knows. Later ones know at least 16."""


@cache
def version() -> int:
    """The kernel's Landlock version, or 0."""
    try:
        return call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def is_turned_off() -> bool:
    """Whether the kernel has Landlock, but was started without it."""
    try:
        call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError as error:
        return error.errno == errno.EOPNOTSUPP
    return False


def scopes_signals() -> bool:
    """Whether `restrict` also stops signals to processes outside, as it does from Linux 6.12."""
    return version() >= 6


def restrict(allowed: Mapping[str, int]) -> None:
    """Deny this thread, for good, every use of files but those allowed beneath these paths.

    It leaves a descriptor open for each path. On /proc, and on Windows' drives in WSL, a rule
    lapses once nobody has its path open.
    """
    handled = (1 << _RIGHTS_BY_VERSION.get(version(), 16)) - 1
    attributes = struct.pack("QQQ", handled, 0, _SCOPE_SIGNALS if scopes_signals() else 0)
    ruleset = call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    for path, rights in allowed.items():
        try:
            descriptor = os.open(path, os.O_PATH)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            continue
        os.set_inheritable(descriptor, True)
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= _FOR_FILES
        rule = struct.pack("=Qi", rights & handled, descriptor)
        call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
