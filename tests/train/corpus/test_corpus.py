"""Every format gives the same pairs, however its files were saved."""

import gzip
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import pytest

from nmt.errors import InputError
from train.corpus import Corpus, Pair, read_lines

PAIRS = [Pair(0, "Tür & Tor", '"Door" & gate'), Pair(0, "1 < 2", "one < two"), Pair(1, "Ja.", "Yes.")]
DE = ["Tür & Tor", "1 < 2", "Ja."]
EN = ['"Door" & gate', "one < two", "Yes."]
DE_XML, EN_XML = ([s.replace("&", "&amp;").replace("<", "&lt;") for s in side] for side in (DE, EN))

SGML = """<srcset setid="t">
<DOC sysid="ref" docid="a"><p>
<seg id="1">{}</seg>
<seg id=2> {} </seg>
</p></DOC>
<!-- <seg id="9">not text</seg> -->
<doc docid='b'><title>Not text</title><seg id="1">
{}</seg></doc>
</srcset>
"""
TAGS = """ <doc docid="1" genre="lectures">
<url>u</url>
<title>Not text</title>
{}
{}
<reviewer href="r">R</reviewer>
<translator/>
</doc>
<url>v</url>
{}
</doc>
"""
WMT = """<?xml version="1.0" encoding="utf-8"?>
<dataset><collection><doc id="a">
<src lang="de"><p><seg id="1">{0}</seg></p><p><seg id="2">{1}</seg></p></src>
<hyp lang="en"><p><seg id="1">x</seg><seg id="2">x</seg></p></hyp>
<ref lang="en" translator="A"><p><seg id="1">{3}</seg><seg id="2">{4}</seg></p></ref>
<ref lang="en" translator="B"><p><seg id="1">y</seg><seg id="2">y</seg></p></ref>
</doc><doc id="b">
<src lang="EN"><seg id="1">{5}</seg></src><ref lang="DE"><seg id="1">{2}</seg></ref>
</doc></collection></dataset>
"""
TMX = """<!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><header/><body>
<tu><prop type="x-document">a</prop><tuv xml:lang="de-DE"><seg><bpt i="1">&lt;b></bpt>{0}<ept i="1">/b</ept>
</seg></tuv><tuv xml:lang="EN_us"><note>n</note><seg><hi>{3}</hi></seg></tuv></tu>
<tu><prop type="x-document">a</prop><tuv lang="en"><seg>{4}</seg></tuv>
<tuv lang="fr"><seg>z</seg></tuv><tuv lang="de"><seg><ph>1</ph>{1}</seg></tuv></tu>
<tu><prop type="x-document">b</prop><tuv lang="de"><seg>{2}</seg></tuv><tuv lang="en"><seg>{5}</seg></tuv>
</tu></body></tmx>
"""
JSON_PAIRS = r"""{"doc_id": 0, "id": 1, "de": "Tür & Tor", "en": "\"Door\" & gate"}
{"doc_id": 0, "id": 2, "translation": {"de": "1 < 2", "en": "one\n  < two"}}
{"doc_id": 1, "id": 3, "DE": "Ja.", "en-GB": "Yes."}
"""
JSON_DOCUMENTS = r"""{"de": ["Tür & Tor", "1 < 2"], "en": ["\"Door\" & gate", "one < two"]}
{"translation": {"de": ["Ja."], "en": ["Yes."]}}
"""


def sides(template: str, de: str = "c.de", en: str = "c.en") -> dict[str, str]:
    return {de: template.format(*DE), en: template.format(*EN)}


# The location is the prefix `c`, or the one file.
FORMATS = {
    "docids": sides("{}\n{}\n{}\n") | {"c.docids": "a\na\nb\n"},
    "markers": sides("<d>\n{}\n{}\n<d>\n{}\n", "c_de.txt", "c_en.txt"),
    "blank lines": sides("\n{}\n{}\n\n \n{}\n"),
    "sgml": sides(SGML, "c-src.de.sgm", "c-ref.en.sgm"),
    "iwslt": {"c.de.xml": SGML.format(*DE_XML), "c.en.xml": SGML.format(*EN_XML)},
    "train.tags": {"c.de": TAGS.format(*DE_XML), "c.en": TAGS.format(*EN)},
    "wmt": {"c.xml": WMT.format(*DE_XML, *EN_XML)},
    "tmx": {"c.tmx": TMX.format(*DE_XML, *EN_XML)},
    "json pairs": {"c.jsonl": JSON_PAIRS},
    "json documents": {"c.jsonl": JSON_DOCUMENTS},
    "tsv": {"c-v14.de-en.tsv": "{0}\t{3}\n{1}\t{4}\n\t\n{2}\t{5}\n".format(*DE, *EN)},
    "csv": {"c.csv": 'Our texts;\nEnglish;Deutsch\n"""Door""\n& gate";Tür & Tor\none < two;1 < 2\n;\nYes.;Ja.\n'},
    "cell of two lines": {"c.de-en.tsv": '"Tür &\nTor"\t"""Door""\n& gate"\n1 < 2\tone < two\n\nJa.\tYes.\n'},
    "spreadsheet": {"c.tsv": 'n\ten\tde\n1\t"""Door"" & gate"\tTür & Tor\n2\tone < two\t1 < 2\n\t\t\n3\tYes.\tJa.\n'},
}
SAVINGS: dict[str, Callable[[str, str], tuple[str, bytes]]] = {
    "clean": lambda name, text: (name, text.encode()),
    "gzip": lambda name, text: (name + ".gz", gzip.compress(text.encode())),
    "windows": lambda name, text: (name, text.replace("\n", "\r\n").encode("utf-8-sig")),
    "Excel's Unicode": lambda name, text: (name, text.replace("utf-8", "utf-16").encode("utf-16")),
    "old Mac": lambda name, text: (name, text.replace("\n", "\r").encode()),
    "upper case": lambda name, text: ("c" + name[1:].upper() + ".GZ", gzip.compress(text.encode())),
    "no final newline": lambda name, text: (name, text.rstrip().encode()),
    "uneven blank ends": lambda name, text: (name, (text + "\n" * (1 + 2 * ("en" in name))).encode()),
}


def save(folder: Path, files: dict[str, str], saving: str = "clean") -> str:
    paths = []
    for name, content in (SAVINGS[saving](*file) for file in files.items()):
        paths.append(folder / name)
        paths[-1].write_bytes(content)
    return str(paths[0] if len(paths) == 1 else folder / "c")


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_pairs(tmp_path: Path, name: str, saving: str) -> None:
    location = save(tmp_path, FORMATS[name], saving)
    corpus = Corpus(location, "de", "en")
    assert list(corpus) == PAIRS
    assert corpus.documents() == [PAIRS[:2], PAIRS[2:]]
    assert not corpus.skipped
    assert set(corpus.files) == set(tmp_path.iterdir())
    assert list(Corpus(location, "EN", "DE")) == [Pair(d, target, source) for d, source, target in PAIRS]


def test_two_files_find_their_document_ids(tmp_path: Path) -> None:
    prefix = save(tmp_path, FORMATS["docids"])
    assert list(Corpus((f"{prefix}.de", f"{prefix}.en"), "de", "en")) == PAIRS
    assert list(Corpus(f"{prefix}.de,{prefix}.en", "de-AT", "en")) == PAIRS


def test_an_unpacked_file_wins_over_its_archive(tmp_path: Path) -> None:
    save(tmp_path, sides("{}"), "gzip")
    corpus = Corpus(save(tmp_path, sides("{}\n{}\n{}")), "de", "en")
    assert [path.name for path in corpus.files] == ["c.de", "c.en"]
    assert len(corpus.documents()) == 1


def test_only_a_newline_ends_a_line(tmp_path: Path) -> None:
    (tmp_path / "a").write_bytes("\ufeffa\u2028b\rc\x85\x0c \r\n\nd".encode())
    assert list(read_lines(tmp_path / "a")) == ["a\u2028b\rc\x85\x0c ", "", "d"]


def test_sgml_resolves_only_whole_entities(tmp_path: Path) -> None:
    text = "<seg id=1>A&nothing &#252; &amp;lt; <![CDATA[&amp;]]></seg>"
    (pair,) = Corpus(save(tmp_path, {"c.de.sgm": text, "c.en.sgm": text}), "de", "en")
    assert pair.source == "A&nothing ü &lt; &amp;"


def test_tmx_in_utf16_with_two_regions_of_one_language(tmp_path: Path) -> None:
    unit = '<tu><tuv xml:lang="en-GB"><seg>colour</seg></tuv><tuv xml:lang="en-US"><seg>color</seg></tuv></tu>'
    (tmp_path / "c.tmx").write_text(f'<?xml version="1.0" encoding="UTF-16"?><tmx>{unit}</tmx>', "utf-16")
    assert list(Corpus(str(tmp_path / "c.tmx"), "en-US", "en-GB")) == [Pair(0, "color", "colour")]


def test_tsv_keeps_quoted_sentences(tmp_path: Path) -> None:
    corpus = Corpus(save(tmp_path, {"c.de-en.tsv": '"Ja."\t"Yes.\nNein."\tNo."\na\tb\tc\n'}), "de", "en")
    assert list(corpus) == [Pair(0, '"Ja."', '"Yes.'), Pair(0, 'Nein."', 'No."')]
    assert corpus.skipped == {"more than 2 columns": 1}


@pytest.mark.parametrize(
    "files",
    [
        {"c.de": "\na\n\nb\nc\n", "c.en": "X\nA\n\nB\n\n", "c.docids": "0\n1\n1\n1\n2\n"},
        {"c.de": "\n<d>\na\n\nb\n<d>\nc\n", "c.en": "X\n<d>\nA\n\nB\n<d>\n\n"},
    ],
)
def test_skipped_pairs_are_counted_and_leave_no_gap(tmp_path: Path, files: dict[str, str]) -> None:
    corpus = Corpus(save(tmp_path, files), "de", "en")
    for _ in range(2):
        assert list(corpus) == [Pair(0, "a", "A"), Pair(0, "b", "B")]
        assert corpus.skipped == {"empty source": 1, "empty target": 1, "both sides empty": 1}


def test_a_missing_language_is_skipped(tmp_path: Path) -> None:
    text = JSON_PAIRS + '{"de": "a", "en": null}\n{"de": ["a", "b"]}\n'
    corpus = Corpus(save(tmp_path, {"c.jsonl": text}), "de", "en")
    assert list(corpus) == PAIRS
    assert corpus.skipped == {"missing language": 3}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"c.de": "a\nb\nc\n", "c.en": "A\nB\n"}, r"c\.de, line 3: .*c\.en, which has 2 lines against 3"),
        (sides("{}\n{}\n") | {"c.docids": "a\n"}, r"line 2: .*c\.docids"),
        (sides("{}\n{}\n") | {"c.docids": "a\n\n"}, r"c\.docids, line 2: no document id"),
        ({"c.de": "a\nb\nc\n", "c.en": "A\n<d>\nC\n"}, r"c\.en, line 2: a document marker"),
        ({"c.de": "\n", "c.en": ""}, "No de-en pairs"),
        ({"c.de.sgm": SGML, "c.en.sgm": SGML.replace("id=2", "id=3")}, "line 4: segment 2 .* segment 3"),
        ({"c.de.sgm": SGML, "c.en.sgm": SGML.replace("'b'", "'c'")}, "line 7: document b .* document c"),
        ({"c.de.sgm": SGML, "c.en.sgm": SGML[: SGML.index("</p>")]}, r"de\.sgm, line 7: .* after the end"),
        ({"c.de.sgm": SGML.replace("</seg>", "", 1), "c.en.sgm": SGML}, "line 3: this <seg> is not closed"),
        ({"c.de.sgm": SGML[:-25], "c.en.sgm": SGML}, "line 7: the file ends inside"),
        ({"c.xml": WMT.replace('"2">{4}', '"3">{4}')}, "line 3: segment 2 of document a"),
        ({"c.xml": WMT.replace("{5}", "a & b")}, r"c\.xml, line 8: broken XML"),
        ({"c.xml": WMT[:-12]}, "line 9: broken XML"),
        ({"c.xml": WMT.replace("utf-8", "nonsense")}, "line 1: broken XML"),
        ({"c.xml": '<mteval><doc docid="1"><seg id="1">a</seg></doc></mteval>'}, "not WMT XML"),
        ({"c.tmx": TMX.replace("{2}", "&nbsp;")}, "line 6: .*&nbsp;"),
        ({"c.tmx": TMX.replace('lang="de', 'lang="nl')}, "which has EN_us, en, fr, nl, nl-DE"),
        ({"c.jsonl": JSON_PAIRS + "{"}, r"c\.jsonl, line 4: broken JSON"),
        ({"c.jsonl": "[]"}, "line 1: not a JSON object"),
        ({"c.jsonl": '{"de": ["a"], "en": []}'}, "line 1: 1 source sentences against 0"),
        ({"c.jsonl": '{"de": ["a"], "en": "A"}'}, "only one side is a list"),
        ({"c.jsonl": '{"de": 3, "en": "A"}'}, "3 is not text"),
        ({"c.jsonl": r'{"de": "\ud83d", "en": "A"}'}, "is not text"),
        ({"c.tsv": "a\tA\n"}, "which column is de"),
    ],
)
def test_a_fault_names_its_place(tmp_path: Path, files: dict[str, str], message: str) -> None:
    with pytest.raises(InputError, match=message):
        list(Corpus(save(tmp_path, files), "de", "en"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a", "Ja\nTür".encode("latin-1"), "a, line 2: not UTF-8"),
        ("a.gz", gzip.compress(b"Ja\n" * 99)[:-9], "not a whole gzip"),
        ("a.gz", b"Ja\n", "not a whole gzip"),
        ("b", b"", "Cannot read"),
    ],
    ids=["latin-1", "truncated", "not gzip", "missing"],
)
def test_an_unreadable_file(tmp_path: Path, name: str, content: bytes, message: str) -> None:
    (tmp_path / name.replace("b", "a")).write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(read_lines(tmp_path / name))


@pytest.mark.parametrize(
    ("location", "source", "target", "message"),
    [
        ("nowhere/c", "de", "en", "No corpus at nowhere"),
        ("c", "de", "fr", r"Found c\.de but no file for fr"),
        ("c.de", "de", "en", "not a file that holds both sides"),
        (".", "de", "en", "not a file that holds both sides"),
        ("c.de,x.en", "de", "en", r"No file at x\.en"),
        ("c.en,c.de", "de", "en", "Give the source first"),
        ("c.de,d.en.xml", "de", "en", "differ in format"),
        ("d", "de", "en", r"could mean d\.en or d\.en\.xml"),
        ("c", "en-US", "en-GB", "both the source and the target"),
        ("c", "de", "DE", "Name two languages"),
    ],
)
def test_a_wrong_location_fails_at_once(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, location: str, source: str, target: str, message: str
) -> None:
    save(tmp_path, dict.fromkeys(["c.de", "c.en", "d.de", "d.en", "d.en.xml"], "a"))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        Corpus(location, source, target)


@pytest.mark.parametrize("name", ["blank lines", "sgml", "tmx", "json pairs"])
def test_memory_does_not_grow_with_the_corpus(tmp_path: Path, name: str) -> None:
    def peak_bytes(copies: int) -> int:
        files = {file: text * copies for file, text in FORMATS[name].items()}
        if name == "tmx":
            units = FORMATS[name]["c.tmx"].partition("<body>")[2].partition("</body>")[0]
            files = {"c.tmx": f"<tmx>{units * copies}</tmx>"}
        corpus = Corpus(save(tmp_path, files), "de", "en")
        tracemalloc.start()
        try:
            assert sum(1 for _ in corpus) == len(PAIRS) * copies
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak_bytes(1500) < 1.5 * peak_bytes(300)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1252", "latin-1"])
def test_tmx_with_namespaces_comments_and_a_declared_encoding(tmp_path: Path, encoding: str) -> None:
    (tmp_path / "c.tmx").write_text(
        f'<?xml version="1.0" encoding="{encoding}"?><tmx xmlns="http://www.lisa.org/tmx14"><body><tu tool:id="1">'
        '<tuv xml:lang="en"><seg>a <!-- note -->door<ph>1</ph><?tool x?></seg></tuv>'
        '<tuv xml:lang="de"><seg>eine Tür</seg></tuv></tu></body></tmx>',
        encoding,
    )
    assert list(Corpus(str(tmp_path / "c.tmx"), "en", "de")) == [Pair(0, "a door", "eine Tür")]
