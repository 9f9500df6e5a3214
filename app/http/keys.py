"""The API keys, and their names. The file of keys is read for each request, so a change to it takes effect at once."""

import hashlib
import logging
import re
from io import BytesIO
from pathlib import Path

from fastapi import HTTPException

from app.logs import key_name
from app.settings import ServerSettings
from nmt.bilingual.files import text_lines
from nmt.errors import InputError

logger = logging.getLogger(__name__)

VARIABLE = "DOCNMT_API_KEYS_FILE"
MAX_FILE_BYTES, MAX_NAME = 1_000_000, 64
COMMENT = re.compile(r"(?:^|\s)#.*")
# A key may hold `:` and `=`, so those separate only where nothing else does.
LINES = (
    re.compile(r"(?P<name>[^=:]+?)\s*(?:[,;\t]|[=:]\s|\s[=:])\s*(?P<key>[^\s,;]+)"),
    re.compile(r"(?P<name>[^=:]+?)\s+(?P<key>[^\s,;=:]+(?:=+|:fx)?)"),
    re.compile(r"(?P<name>[^\s=:]+)[=:](?!=*$|fx$)(?P<key>[^\s,;]+)"),
)
HEADER = re.compile(r"\w+\W+(?:api\W?_?)?(?:key|token|secret)s?\W*", re.IGNORECASE)  # as in `name,key` or `API keys`
WORD = re.compile(r"[a-zA-Z]{0,15}[.:]?")
RANDOM = re.compile(r"(?=[a-z]*\d)[a-z\d]{20}|[\da-f-]{32}", re.IGNORECASE)  # a long run with a digit, or a UUID
MIN_KEY_LIKE = 24  # characters of a name's word, if it is also longer than the key


class Keys:
    """Use it on the event loop only. Keys are held and compared as digests, so a comparison's time reveals nothing."""

    def __init__(self, settings: ServerSettings) -> None:
        self._required, self._path = settings.has_keys, settings.keys_file
        self._unnamed = {_digest(key): f"unnamed-{number}" for number, key in enumerate(settings.keys, 1)}
        self._named: dict[str, str] = {}
        self._content: bytes | None = None
        self._faults: list[str] = []
        self._read_file()
        if self._faults:
            raise InputError(" ".join(self._faults))

    def owner(self, key: str | None) -> str:
        """Check the key, and return its digest, which owns the caller's stored data. The log then shows its name.

        On a server without keys, all callers share the owner with the empty name.
        """
        if not self._required:
            return ""
        if self._read_file():
            for fault in self._faults:
                logger.error(fault)
            logger.info("%s has changed, and gives %d keys", VARIABLE, len(self._named))
        digest = _digest((key or "").strip())
        if not (name := self._named.get(digest) or self._unnamed.get(digest)):
            detail = "The API key is not valid." if key else "An API key is needed, as in Authorization: Bearer KEY."
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        key_name.set(name)
        return digest

    def _read_file(self) -> bool:
        """Returns whether anything has changed. A faulty line gives no key, and an unreadable file none at all."""
        if self._path is None:
            return False
        before = self._named, self._faults
        try:
            if (content := _content(self._path)) != self._content:
                self._content, (self._named, self._faults) = content, _parsed(content)
        except InputError as error:
            self._content, self._named, self._faults = None, {}, [str(error)]
        return (self._named, self._faults) != before


def _content(path: Path) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:  # the path is left out, since a key may have been put in its place
        raise InputError(f"Cannot read the file that {VARIABLE} names: {error.strerror}.") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{VARIABLE}: the file is over the limit of {MAX_FILE_BYTES:,} bytes.")
    return content


def _parsed(content: bytes) -> tuple[dict[str, str], list[str]]:
    """The names by their keys' digests, and the faults, which never quote the file."""
    names, faults = dict[str, str](), []
    for number, line in enumerate(text_lines(BytesIO(content), VARIABLE), 1):
        line = re.sub("[\"'“”‘’]", "", COMMENT.sub("", line)).strip().strip(",;")
        if not line or (not names and HEADER.fullmatch(line)):
            continue
        try:
            name, key = _name_and_key(line)
            if names.setdefault(_digest(key), name) != name:
                raise ValueError("its key already has another name")
        except ValueError as error:
            faults.append(f"{VARIABLE}, line {number}: {error}.")
    return names, faults if names or faults else [f"{VARIABLE}: the file has no key. Write a name and a key on a line."]


def _name_and_key(line: str) -> tuple[str, str]:
    """A title or a swapped line must neither make a word a key, nor make a key a name, which is logged."""
    if not (parts := next(filter(None, (pattern.fullmatch(line) for pattern in LINES)), None)):
        raise ValueError("write a name and a key, as in `name = key`, and begin a comment with #")
    name, key = " ".join(parts["name"].split()), parts["key"]
    if RANDOM.search(name) or any(len(word) >= max(MIN_KEY_LIKE, len(key)) for word in name.split()):
        raise ValueError("the name looks like a key. Write the name first, and one key on each line")
    if WORD.fullmatch(key):
        raise ValueError("the key is a plain word. Make one with `openssl rand -hex 24`, and begin a comment with #")
    if not (key.isascii() and key.isprintable()):
        raise ValueError("the key should be in ASCII")
    if len(name) > MAX_NAME or not name.isprintable():
        raise ValueError(f"the name should have up to {MAX_NAME} printable characters")
    return name, key


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
