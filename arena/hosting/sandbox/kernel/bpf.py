"""Writing the small programs that seccomp runs on each system call."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

ALLOW, KILL = 0x7FFF0000, 0x80000000
_FAIL = 0x00050000
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16
_SIZE = 8
WORD = 0xFFFFFFFF


def fail(errno: int) -> int:
    """The action that skips a call and gives this error. With 0, the call seems to succeed."""
    return _FAIL | errno


class Is(NamedTuple):
    """Holds when the low half of an argument, under a mask, has one of these values."""

    argument: int
    values: tuple[int, ...]
    mask: int = WORD


class AtLeast(NamedTuple):
    """Holds when all 64 bits of an argument come to `value`, which fits in 32, or more."""

    argument: int
    value: int


def check_architecture(architecture: int) -> bytes:
    """Kill a process that makes the calls of another architecture, whose numbers differ."""
    return _op(_LOAD, _ARCHITECTURE) + _op(_IF_EQUAL, architecture, 1) + _op(_RETURN, KILL)


def for_any(numbers: Sequence[int], action: int) -> bytes:
    """Take an action on any of these calls, of which there may be 255."""
    jumps = [_op(_IF_EQUAL, number, len(numbers) - index) for index, number in enumerate(numbers)]
    return b"".join([_op(_LOAD, _NUMBER), *jumps, _op(_IF_AT_LEAST, 0, 1, 1), _op(_RETURN, action)])


def for_call(number: int, tests: Sequence[Is | AtLeast], action: int) -> bytes:
    """Take an action on one call if all the tests hold. Otherwise go on to what follows."""
    body = _op(_RETURN, action)
    for test in reversed(tests):
        body = _test(test, len(body) // _SIZE) + body
    return _op(_LOAD, _NUMBER) + _op(_IF_EQUAL, number, 0, len(body) // _SIZE) + body


def for_the_rest(number: int, below: int, from_there: int) -> bytes:
    """End a program with one action for the calls below a number, and another for the others."""
    choice = _op(_LOAD, _NUMBER) + _op(_IF_AT_LEAST, number, 1)
    return choice + _op(_RETURN, below) + _op(_RETURN, from_there)


def length(program: bytes) -> int:
    """The number of instructions."""
    return len(program) // _SIZE


def _test(test: Is | AtLeast, skip: int) -> bytes:
    """Instructions that skip the next `skip` unless the test holds."""
    low = _ARGUMENTS + 8 * test.argument
    if isinstance(test, AtLeast):
        high_half = _op(_LOAD, low + 4) + _op(_IF_AT_LEAST, 1, 2)
        return high_half + _op(_LOAD, low) + _op(_IF_AT_LEAST, test.value, 0, skip)
    *others, last = test.values
    jumps = [_op(_IF_EQUAL, value, len(others) - index) for index, value in enumerate(others)]
    return b"".join([_op(_LOAD, low), _op(_AND, test.mask), *jumps, _op(_IF_EQUAL, last, 0, skip)])


def _op(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value)
