"""The stores of glossaries and usage, on SQLite and PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from app.storage import glossaries
from app.storage.errors import NotFoundError, TooManyGlossariesError
from app.storage.glossaries import Change, GlossaryStore
from app.storage.usage import UsageStore
from docnmt import InputError

PAIR = ("en", "de")


def test_glossaries_belong_to_their_owner(database, monkeypatch):
    monkeypatch.setattr(glossaries, "MAX_GLOSSARIES", 1)
    store, entries = GlossaryStore(database), {"z": "größer 🎂", "a": "'\\"}
    own, other = (store.add(owner, "Möbel", {PAIR: entries}) for owner in ("", "other"))
    assert store.get("", own.id.upper()) == own
    assert store.entries(own, PAIR) == entries
    assert store.all("") == [own]
    with pytest.raises(TooManyGlossariesError):
        store.add("", "Second", {PAIR: entries})
    for id in (other.id, "\0" * 36, "\ud800"):
        for call in (store.get, store.delete):
            with pytest.raises(NotFoundError):
                call("", id)
    store.delete("", own.id)
    assert (store.all(""), store.all("other")) == ([], [other])


def test_edits_at_once_lose_nothing_and_one_over_a_limit_changes_nothing(database, monkeypatch):
    monkeypatch.setattr(glossaries, "MAX_GLOSSARIES", 1)
    monkeypatch.setattr(glossaries, "MAX_TERMS", 9)
    store = GlossaryStore(database)
    id = store.add("", "Old", {PAIR: {"a": "b"}}).id
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda term: store.change("", id, Change(None, {PAIR: {term: "x"}}, True)), "abcdefghi"))
    with pytest.raises(InputError, match="would have 10"):
        store.change("", id, Change("New", {PAIR: {"j": "x"}}, merge=True))
    with pytest.raises(TooManyGlossariesError):
        store.change("", id, Change("New", {("de", "en"): {"j": "x"}}))
    [glossary] = store.all("")
    assert (glossary.name, store.entries(glossary, PAIR)) == ("Old", dict.fromkeys("abcdefghi", "x"))
    store.delete("", id)
    with pytest.raises(NotFoundError):
        store.entries(glossary, PAIR)


def test_replicas_add_their_usage_up(database):
    replicas = [UsageStore(database), UsageStore(database)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda number: replicas[number % 2].add("key", 10**8), range(100)))
    assert replicas[0].characters("other") == 0
    assert replicas[1].characters("key") == 10**10
