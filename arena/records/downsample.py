"""Keeping an even, bounded sample of a series whose length is not known in advance."""

from typing import Generic, TypeVar

T = TypeVar("T")


class Downsampled(Generic[T]):
    """Whenever it holds more than `most` items, it drops every second one and halves its pace."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.items: list[T] = []
        self.stride = 1

    def keep(self, item: T) -> int:
        """Add an item. Gives the distance to the next one that is wanted."""
        self.items.append(item)
        if len(self.items) <= self.most:
            return self.stride
        kept_last = len(self.items) % 2
        del self.items[1::2]
        self.stride *= 2
        return self.stride if kept_last else self.stride // 2
