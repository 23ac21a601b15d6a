"""A table in which each JSON value stands once. `static/steps.js` reads it too.

A model is sent its whole history at each call, so written out, a run would grow with the square of
its length. In the table, an object's values and a list's items are indexes of earlier entries, and
`[index]` inside a list stands for all the items of that earlier list.
"""

import json
from collections.abc import Callable
from typing import Any

MAX_VALUE_SIZE = 200_000_000
"""In characters, written out. A few entries that each repeat the last can describe terabytes."""
MAX_ITEMS = 50_000_000


class Packer:
    def __init__(self, clean: Callable[[str, str], str]) -> None:
        """`clean` takes a text and the key that it stands under, and gives what to store."""
        self.table: list[Any] = []
        self._clean = clean
        self._indexes: dict[str, int] = {}
        self._items: dict[str, int] = {}
        self._links: dict[tuple[int, int], int] = {}

    def add(self, value: Any, key: str = "") -> int:
        if isinstance(value, dict):
            names = {name: self._clean(str(name), "") for name in value}
            return self._entry({names[name]: self.add(value[name], str(name)) for name in value})
        if isinstance(value, list | tuple):
            return self._list([self._item(item) for item in value])
        if isinstance(value, int | None) or isinstance(value, float) and value - value == 0:
            return self._entry(value)
        return self._entry(self._clean(str(value), key))  # JSON has no NaN and no infinity

    def _item(self, value: Any) -> int:
        # Most messages have been seen before, and this is far quicker than walking them again.
        if (text := repr(value)) not in self._items:
            self._items[text] = self.add(value)
        return self._items[text]

    def _list(self, items: list[int]) -> int:
        if len(items) <= 8:
            return self._entry(items)
        # The first item stays out of the chain, since a system prompt may change at every call.
        chain = self._entry([])
        for item in items[1:]:
            if (chain, item) not in self._links:
                self._links[chain, item] = self._entry([[chain], item])
            chain = self._links[chain, item]
        return self._entry([items[0], [chain]])

    def _entry(self, entry: Any) -> int:
        index = self._indexes.setdefault(json.dumps(entry), len(self.table))
        if index == len(self.table):
            self.table.append(entry)
        return index


def unpack(table: list[Any]) -> list[Any]:
    """The value of each entry. Equal parts are one object, so change none of them in place."""
    values: list[Any] = []
    sizes: list[int] = []
    items = 0
    for entry in table:
        value, size = entry, len(entry) if isinstance(entry, str) else 1
        if isinstance(entry, dict):
            value = {key: values[index] for key, index in entry.items()}
            size += sum(sizes[index] for index in entry.values())
        elif isinstance(entry, list):
            value = []
            for part in entry:
                spliced = isinstance(part, list)
                value += values[part[0]] if spliced else [values[part]]
                size += sizes[part[0] if spliced else part]
                if items + len(value) > MAX_ITEMS:
                    raise ValueError("too many items")
            items += len(value)
        if size > MAX_VALUE_SIZE:
            raise ValueError("too large a value")
        values.append(value)
        sizes.append(size)
    return values
