"""Waiting for a process that is not a player, such as a build."""

import select
import time
from collections.abc import Callable

STEP_SECONDS = 0.05


def wait_for(descriptor: int, seconds: float, meanwhile: Callable[[], object]) -> bool:
    """Wait until a descriptor can be read or has closed. Gives False if the time ran out.

    Time is counted in short steps, so a pause of the run or of the machine counts as one step.
    """
    poller = select.poll()
    poller.register(descriptor, select.POLLIN)
    while seconds > 0:
        began = time.monotonic()
        if poller.poll(1000 * STEP_SECONDS):
            return True
        meanwhile()
        seconds -= min(time.monotonic() - began, 2 * STEP_SECONDS)
    return False
