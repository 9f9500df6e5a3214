"""Follows the relationships between the parts of a PowerPoint or Excel file (the Open Packaging Conventions)."""

import posixpath
from urllib.parse import unquote

from nmt.formats.archive import Archive, Element
from nmt.formats.office.inlines import local_name


class Package:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._names = {_normalized(name): name for name in archive.names}
        self._relationships: dict[str, dict[str, tuple[str, str]]] = {}

    def main(self, root_name: str, description: str) -> tuple[str, Element]:
        """The name and root of the main part. `description` says what the file lacks if the root is another one."""
        for name in self.related("", "officeDocument"):
            if name.lower().endswith(".xml") and local_name(root := self._archive.xml(name)) == root_name:
                return name, root
        raise self._archive.damaged(f"it has no {description} in it")

    def related(self, part: str, *kinds: str) -> list[str]:
        """The parts of these kinds that `part` refers to. A kind is the last word of a relationship's type."""
        found = [name for kind, name in self._of(part).values() if kind in kinds and name in self._archive]
        return list(dict.fromkeys(found))

    def target(self, part: str, element: Element, attribute: str = "id") -> str:
        """The part that an element refers to by an attribute such as r:id. It may be missing from the archive."""
        key = next((key for key in map(str, element.keys()) if key.endswith(f"}}{attribute}")), attribute)
        return self._of(part).get(element.get(key, ""), ("", f"for {local_name(element)} in {part}"))[1]

    def _of(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the target of each relationship, by its id."""
        if part not in self._relationships:
            folder, name = posixpath.split(_normalized(part))
            found = self._relationships[part] = {}
            listing = self._names.get(posixpath.join(folder, "_rels", f"{name}.rels"))
            for entry in self._archive.xml(listing).iterchildren("{*}Relationship") if listing else ():
                if entry.get("TargetMode") != "External":
                    written = entry.get("Target", "")
                    path = posixpath.normpath(posixpath.join("/", folder, written)).lstrip("/")
                    kind = entry.get("Type", "").rpartition("/")[2]
                    found[entry.get("Id", "")] = kind, self._names.get(_normalized(path), written)
        return self._relationships[part]


def _normalized(name: str) -> str:
    return unquote(name).replace("\\", "/").lower()
