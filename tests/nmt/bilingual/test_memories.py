import gzip
from io import BytesIO

import pytest

from nmt.bilingual.index import Index, Indexes
from nmt.bilingual.memories import load_memory, read_memory
from nmt.errors import InputError, LimitError


def tmx(*units):
    variant = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    body = "".join(f"<tu>{''.join(variant(*item) for item in unit.items())}</tu>\n" for unit in units)
    return f'<?xml version="1.0"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n<tmx><header/><body>{body}</body></tmx>'


def read(text, name="tm", encoding="utf-8"):
    return read_memory(BytesIO(text.encode(encoding)), name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_memory_serves_any_two_of_its_languages(encoding):
    units = [{"EN-US": "Door", "de-DE": "Tür", "fr": "Porte"}, {"EN-US": "Gate", "fr": "Portail", "x-none": "?"}]
    for memory in (
        read(tmx(*units), encoding=encoding),
        read("en;de;fr\nDoor;Tür;Porte\nGate;;Portail", "tm", encoding),
    ):
        assert memory.pairs("de", "en") == {"Tür": "Door"}
        assert memory.pairs("en", "fr") == {"Door": "Porte", "Gate": "Portail"}
        assert not Indexes([memory]).of_pair("de", "es")
        with pytest.raises(InputError, match=r"no translations from de into es\. Its languages: en, de, fr"):
            memory.pairs("de", "es")


def test_the_region_that_is_asked_for_wins():
    memory = read(tmx({"de": "Farbe", "en-GB": "colour"}, {"de": "Farbe", "en-US": "color"}, {"de": "Ja", "en": "Yes"}))
    assert memory.pairs("de", "EN-gb") == {"Farbe": "colour", "Ja": "Yes"}
    assert memory.pairs("de", "en-US") == {"Farbe": "color", "Ja": "Yes"}


def test_codes_go_but_breaks_and_placeholders_stay():
    source = r"<bpt>&lt;b&gt;</bpt>Hi<ept>&lt;/b&gt;</ept> <ph>{name}</ph><ph>\n</ph><hi>Bye</hi><ph>x<sub>y</sub></ph>"
    assert read(tmx({"en": source, "de": "a"})).pairs("en", "de") == {"Hi {name}\nBye": "a"}


def test_units_are_read_across_the_pieces_of_a_large_gzipped_file(tmp_path):
    units = [{"de": f"Satz {number}", "en": f"Sentence {number}"} for number in range(3000)]
    (tmp_path / "tm.tmx.gz").write_bytes(gzip.compress(tmx(*units).encode()))
    assert load_memory(tmp_path / "tm.tmx.gz").pairs("de", "en") == {unit["de"]: unit["en"] for unit in units}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tmx({"de": "a", "en": "b"})[:-9], "line 4: broken XML"),
        ('<?xml version="1.0"?><xliff/>', "not TMX"),
        (tmx(), "holds no translations"),
        ("de,en\n,b\n", "holds no translations"),
        ("1\t2\n", "which languages"),
        ("de,en\na,b\nc, d,e\n", "line 3: it has more than 2 columns"),
    ],
    ids=range(6),
)
def test_a_faulty_memory_names_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_an_endless_unit_is_refused():
    with pytest.raises(LimitError):
        read(tmx({"de": "<hi>a</hi>" * 500_000}))


def test_a_lookup_meets_few_entries_however_many_are_alike():
    index = Index((f"Rechnung {number} ist fällig.", f"Invoice {number} is due.") for number in range(1000))
    assert index.exact(" Rechnung\u00a07  ist fa\u0308llig.") == "Invoice 7 is due."
    assert [source.split()[1] for source, _ in index.candidates("Rechnung 1234 ist fällig.")] == [
        *map(str, range(999, 995, -1))
    ]
