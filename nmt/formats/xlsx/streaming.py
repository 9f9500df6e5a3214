"""Reads and rewrites a part that is mostly one long list, such as the rows of a sheet, without holding the list."""

from collections.abc import Callable, Iterator
from dataclasses import astuple, replace
from uuid import uuid4

from lxml import etree

from nmt.formats.archive import Archive, Element, serialized


class StreamedPart:
    def __init__(self, name: str, container: str) -> None:
        """`container` is the local name of the element that holds the list."""
        self.name, self._container = name, f"{{*}}{container}"
        self._rest = b""

    def batches(self, archive: Archive) -> Iterator[Element]:
        """The items of the list, a few at a time, each time in an element that is named like their container."""
        allowance, before_items = replace(archive.allowance), None
        root = container = None
        for root in archive.growing_tree(self.name, allowance):
            container = self._find_container(root) if container is None else container
            if container is not None and len(container) > 1:
                yield from _batch(container, len(container) - 1)  # the last item may be incomplete
                # The items are gone, so each batch is counted from where the first one ended.
                before_items = before_items or astuple(allowance)
                allowance.size, allowance.elements, allowance.values = before_items
        if container is not None:
            yield from _batch(container, len(container))
        if root is not None and not self._rest:
            self._rest = serialized(root)
            archive.allowance.count(self._rest)

    def rest(self) -> Element:
        """A new tree of the part without the list's items. `batches` must have run to its end."""
        return etree.fromstring(self._rest)

    def differs(self, rest: Element) -> bool:
        return serialized(rest) != serialized(self.rest())

    def rewritten(self, archive: Archive, rest: Element, edit: Callable[[Element], None]) -> Iterator[bytes]:
        """The part that consists of `rest` and of the items, after `edit` has changed each batch."""
        if (container := self._find_container(rest)) is None:
            return iter([serialized(rest)])
        container.text = mark = uuid4().hex
        head, _, tail = serialized(rest).partition(mark.encode())
        return self._joined(head, archive, edit, tail)

    def _joined(self, head: bytes, archive: Archive, edit: Callable[[Element], None], tail: bytes) -> Iterator[bytes]:
        yield head
        for batch in filter(len, self.batches(archive)):
            edit(batch)
            xml = etree.tostring(batch, encoding="UTF-8")
            yield xml[xml.index(b">") + 1 : xml.rindex(b"<")]
        yield tail

    def _find_container(self, root: Element) -> Element | None:
        return next(root.iter(self._container), None)


def _batch(container: Element, count: int) -> Iterator[Element]:
    """Yield the first items in an element of their own, and then discard them."""
    # lxml takes quadratic time to detach a large subtree, so the batch stays in the tree and is emptied from below.
    container.insert(0, batch := container.makeelement(container.tag))
    batch.extend(container[1 : count + 1])
    yield batch
    for item in batch:
        item.clear()
    batch.clear()
    container.remove(batch)
