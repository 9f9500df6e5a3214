import pytest

from docnmt import InputError, Options
from nmt.bilingual.glossaries import read_glossary
from nmt.results import MAX_TERMS

TERMS = {"nut": "Mutter", "washer, flat": "Scheibe", "door": "Tür"}
SAVED = {
    "json": '{"nut": "Mutter", "washer, flat": "Scheibe", "door": "Tür"}',
    "tsv": "nut\tMutter\n\n \t\n washer, flat \t Scheibe\t\ndoor\tTür\nnut\tMutter",
    "tsv from Excel": 'nut\tMutter\n"washer, flat"\tScheibe\ndoor\tTür\n',
    "tsv, all quoted": '"nut"\t"Mutter"\n"washer, flat"\t"Scheibe"\n"door"\t"Tür"\n',
    "csv": 'nut,Mutter\n"washer, flat", Scheibe,,\n,,\ndoor,Tür\n',
    "csv of DeepL": 'nut,Mutter,EN,de\nnut,écrou,en,fr\n"washer, flat",Scheibe\ndoor,Tür\n',
    "semicolons": "nut;Mutter\nwasher, flat;Scheibe\ndoor;Tür\n",
    "typed": "nut=Mutter\nwasher, flat = Scheibe\ndoor\tTür\n",
    "roles": 'Term,Translation,Comment\nnut,Mutter,M8\n"washer, flat",Scheibe\ndoor,Tür,\n',
    "title": "sep=;\nOur terms;;\nUpdated:;2026\n\n"
    "ID;Deutsch;English (UK)\n1;Mutter;nut\n2;Scheibe;washer, flat\n3;Tür;door",
    "three languages": "fr\tEN-US\tde_DE\n"
    "écrou\tnut\tMutter\n\twasher, flat\tScheibe\nporte\tdoor\tTür\nvis\tscrew\t\n",
    "empty first column": ";nut;Mutter\n;washer, flat;Scheibe\n;door;Tür\n",
    "tmx": "<tmx><body>{}</body></tmx>".format(
        "".join(
            f'<tu><tuv xml:lang="de"><seg>{b}</seg></tuv><tuv xml:lang="en"><seg>{a}</seg></tuv></tu>'
            for a, b in TERMS.items()
        )
    ),
}


def read(text, source="en", target="de", **options):
    return read_glossary(text.encode(), "terms", source, target, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("saved", SAVED)
def test_a_glossary_as_people_save_it(saved, line_end, encoding):
    assert read_glossary(SAVED[saved].replace("\n", line_end).encode(encoding), "terms", "en", "de") == TERMS


def test_a_header_gives_the_direction():
    assert read("German,English\nMutter,nut", source=None) == {"nut": "Mutter"}
    with pytest.raises(InputError, match="names de, en, and not en and fr"):
        read("German,English\nMutter,nut", target="fr")
    with pytest.raises(InputError, match="Say which is the source"):
        read(SAVED["three languages"], source=None)


def test_terms_that_look_like_something_else_stay_terms():
    assert read("it\tes\nto\tzu") == {"it": "es", "to": "zu"}
    assert len(read("nut,Mutter\nOriginal,Übersetzung\ndoor,Tür")) == 3
    assert read("{name} = {Name}\nx=1 = y=2") == {"{name}": "{Name}", "x=1": "y=2"}
    assert read('a, b\t"c"\nd = e\tf', separators="\t") == {"a, b": '"c"', "d = e": "f"}


@pytest.mark.parametrize(
    ("first", "row"),
    [
        *(("a\tb", row) for row in ["c d", "c\td\te", "\td", "c\t", "a\tc", "c\0\td", "c\u2028c\td"]),
        *(("a,b", row) for row in ["c", "c,d,e", '"c\nc",d', '"c,d\ne,f', "c,d,lorem,ipsum"]),
        *(("a = b", row) for row in ["c", "c =", "c = d = e"]),
        pytest.param("a,b", "c," + "d" * 200_000, id="huge"),
    ],
)
def test_a_faulty_line_is_named(first, row):
    with pytest.raises(InputError, match="terms, line 3:"):
        read(f"{first}\r\n\r\n{row}")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("nut;Mutter\ndoor;Tür".encode("cp1252"), "line 2: not UTF-8.*CSV UTF-8"),
        (b'{"nut": "Mutter",\n}', "not a glossary in JSON.*line 2"),
        (b'{"nut": ["Mutter"]}', "'nut' is not a text"),
        (b"[" * 100_000, "not a glossary in JSON"),
        (b"\n" * 1_000_000, "limit"),
    ],
    ids=range(5),
)
def test_a_faulty_file_names_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read_glossary(content, "terms", "en", "de")


def test_the_largest_glossary_is_one_that_the_translator_takes():
    text = "".join(f"{number}\tb\n" for number in range(MAX_TERMS - 1)) + "a" * 200 + "\tb\n"
    assert len(Options(glossary=read(text)).glossary) == MAX_TERMS
    for larger in (text + "c\td", "a" * 201 + "\tb"):
        with pytest.raises(InputError, match="limit"):
            read(larger)
