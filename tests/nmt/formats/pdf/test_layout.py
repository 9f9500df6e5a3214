"""Reading order, paragraphs, tables and pictures."""

import io
from random import Random

import pytest
from PIL import Image

from nmt.formats.document import Span, plain_text
from tests.nmt.formats.pdf.pdf_files import (
    copied,
    flush_right,
    grid,
    image,
    lines,
    outline,
    parsed,
    pdf,
    rule,
    text,
    width_of,
    wrapped,
)

WORDS = [
    *["the", "pump", "valve", "must", "be", "opened", "before", "any", "supplier", "delivers", "goods", "and"],
    *["Berlin", "Monday", "12", "of", "warranty", "is"],
]
PROSE = "The supplier delivers the goods within two weeks of the order, and bears the risk until they have arrived."


def sentence(random):
    return f"Each {' '.join(random.choices(WORDS, k=random.randint(4, 25)))} here."


def typeset(paragraphs, columns, indent):
    """Pages with a running header and footer. Without an `indent`, a space divides the paragraphs."""
    width, pages, column, y = (480 - 16 * (columns - 1)) / columns, [""], 0, 90
    for paragraph in paragraphs:
        for number, row in enumerate(wrapped(paragraph, width - indent)):
            if y > 760:
                column, y = (column + 1) % columns, 90
                pages += [""] * (column == 0)
            pages[-1] += text(57 + column * (width + 16) + indent * (number == 0), y, row)
            y += 12
        y += 0 if indent else 8
    header = text(57, 50, "Pump manual") + flush_right(537, 50, "Edition 2")
    return [header + page + text(270, 800, f"Page {n} of {len(pages)}") for n, page in enumerate(pages, 1)]


@pytest.mark.parametrize("seed", range(6))
def test_any_text_comes_back_whole_and_in_order(seed):
    random = Random(seed)
    paragraphs = [" ".join(sentence(random) for _ in range(random.randint(1, 5))) for _ in range(45)]
    pages = typeset(paragraphs, columns=1 + seed % 3, indent=12 * (seed // 3))
    result = copied(pdf(*pages))
    assert len(pages) > 1
    assert outline(result) == paragraphs
    assert outline(result.sections[0].header) == [[["Pump manual", "Edition 2"]]]
    assert result.sections[0].footer._element.xpath(".//w:fldSimple/@w:instr") == ["PAGE", "NUMPAGES"]


@pytest.mark.parametrize("way", ["shuffled", "turned", "moved"])
def test_the_way_in_which_a_page_is_drawn_does_not_matter(way):
    random = Random(7)
    paragraphs = [" ".join(sentence(random) for _ in range(4)) for _ in range(24)]
    pages = typeset(paragraphs, columns=2, indent=0)
    if way == "shuffled":
        file = pdf(*("".join(random.sample(rows := page.splitlines(keepends=True), len(rows))) for page in pages))
    elif way == "turned":
        file = pdf(*(f"0 1 -1 0 842 0 cm {page}" for page in pages), page_keys="/MediaBox[0 0 842 595]/Rotate 90")
    else:
        file = pdf(*(f"1 0 0 1 100 -50 cm {page}" for page in pages), page_keys="/MediaBox[100 -50 695 792]")
    assert outline(copied(file)) == paragraphs


def test_a_heading_from_the_top_of_a_page_is_set_off_from_the_text_before_it():
    page = text(57, 60, "Delivery", 16, "B") + lines(57, 90, wrapped(PROSE * 30, 480))
    heading = copied(pdf(page, page.replace(b"Delivery".hex(), b"Payments".hex()))).paragraphs[2]
    assert heading.text == "Payments" and heading.paragraph_format.space_before.pt > 15


def test_headings_lists_and_emphasis():
    x = 57 + width_of("Never open the ")
    page = [
        text(57, 90, "Terms", size=18, font="B"),
        text(57, 120, "1", font="B") + text(80, 120, "Delivery", font="B"),
        text(57, 140, "1.1") + lines(80, 140, wrapped(PROSE, 300)),
        text(80, 170, "•") + text(95, 170, "by road") + text(80, 182, "•") + text(95, 182, "by rail"),
        text(57, 210, "Never open the ") + text(x, 210, "hot", font="B") + text(x + 19, 210, "lid.", font="I"),
        lines(57, 240, ["Ann Miller", "Long Road 12", "Leeds"]),
    ]
    paragraphs = copied(pdf("".join(page))).paragraphs
    assert [(one.style.name, one.text) for one in paragraphs] == [
        ("Heading 1", "Terms"),
        ("Heading 2", "1\tDelivery"),
        ("List Number", f"1.1\t{PROSE}"),
        ("List Bullet", "by road"),
        ("List Bullet", "by rail"),
        ("Normal", "Never open the hot lid."),
        *(("Normal", row) for row in ["Ann Miller", "Long Road 12", "Leeds"]),
    ]
    assert [(run.text, run.bold, run.italic) for run in paragraphs[5].runs if run.bold or run.italic] == [
        ("hot", True, None),
        ("lid.", None, True),
    ]


def test_a_hyphen_at_the_end_of_a_line_stays_only_if_it_belongs_to_the_word():
    rows = [
        "The long-term contract names a supplier, and covers the de-",
        "livery of all goods. It is binding on the new sup-",
        "plier, and it gives each of the two parties a long-",
        "term view of all the costs that come from the pre-",
        "and post-processing of parts that are sold in non-",
        "European countries.",
    ]
    assert outline(copied(pdf(lines(57, 200, rows)))) == [
        "The long-term contract names a supplier, and covers the delivery of all goods. It is binding on the new "
        "supplier, and it gives each of the two parties a long-term view of all the costs that come from the pre- "
        "and post-processing of parts that are sold in non-European countries."
    ]


def test_a_footnote_and_a_picture_do_not_break_a_sentence():
    first, second, third = wrapped(PROSE, 200)
    mark = text(57 + width_of(first), 696, "1", size=6)
    note = text(57, 757, "1", size=5) + text(61, 760, "Or of its confirmation.", size=8)
    top = image(57, 80, 200, 100) + text(57, 195, "Figure 1: The goods")
    file = pdf(text(57, 700, first) + mark + text(57, 712, second) + note, top + text(57, 230, third))
    assert list(map(plain_text, parsed(file).blocks)) == [PROSE, "Figure 1: The goods", "Or of its confirmation."]
    result = copied(file)
    assert result.element.xpath("//w:footnoteReference/@w:id") == ["1"]
    [picture] = [part for part in result.part.related_parts.values() if part.content_type == "image/png"]
    assert Image.open(io.BytesIO(picture.blob)).getpixel((50, 50)) == (255, 0, 0)
    assert result.inline_shapes[0].width.pt == pytest.approx(200)


ITEMS = [
    ["No.", "Description", "Quantity", "Total"],
    ["1", "Screws", "200", "24.00"],
    ["2", PROSE, "1", "1,150.00"],
    ["3", "Travel", "2", "80.00"],
]


def invoice_rows(rows, y, padding):
    page, ys = "", [y - 11]
    for number, description, quantity, total in rows:
        page += text(60, y, number) + lines(95, y, own := wrapped(description, 220))
        page += flush_right(440, y, quantity) + flush_right(530, y, total)
        ys.append((y := y + 12 * len(own) + padding) - 11)
    return page, ys


@pytest.mark.parametrize("padding", [0, 6])
@pytest.mark.parametrize("rules", ["none", "across", "down", "all"])
def test_an_invoice_keeps_its_rows_and_columns(rules, padding):
    page, ys = invoice_rows(ITEMS, 300, padding)
    page += {
        "none": "",
        "across": "".join(rule(55, y, 535, y) for y in ys),
        "down": grid([55, 90, 380, 450, 535], [*ys[:2], ys[-1]]),
        "all": grid([55, 90, 380, 450, 535], ys),
    }[rules]
    result = copied(pdf(text(57, 260, "We charge you for the following.") + page + text(57, 450, "Thank you.")))
    assert outline(result) == ["We charge you for the following.", ITEMS, "Thank you."]
    assert result.tables[0].cell(1, 3).paragraphs[0].alignment.name == "RIGHT"


def test_a_table_runs_over_a_page_and_its_heading_is_not_repeated():
    pages = [invoice_rows(ITEMS[:3], 700, 6)[0], invoice_rows([ITEMS[0], *ITEMS[3:] * 2], 80, 6)[0]]
    assert outline(copied(pdf(*pages))) == [[*ITEMS, ITEMS[3]]]


def test_merged_cells():
    rules = grid([50, 350], [200, 260]) + rule(150, 200, 150, 260) + rule(250, 220, 250, 260)
    rules += rule(150, 220, 350, 220) + rule(50, 240, 350, 240)
    cells = [(55, 224, "Part"), (230, 214, "Size"), (155, 234, "Width"), (255, 234, "Height"), (55, 254, "Lid")]
    assert outline(copied(pdf(rules + "".join(text(*cell) for cell in cells)))) == [
        [["Part", "Size", "Size"], ["Part", "Width", "Height"], ["Lid", "", ""]]
    ]


def test_a_sum_that_is_carried_over_is_no_running_footer():
    sums = ["1,200.00", "3,450.00", "4,100.00"]
    pages = [lines(57, 300, wrapped(PROSE, 300)) + text(300, 790, f"Carried over: {amount}") for amount in sums]
    assert [row for row in outline(copied(pdf(*pages))) if row != PROSE] == [f"Carried over: {one}" for one in sums]


def test_code_is_not_translated_but_a_typewritten_letter_is():
    x = 57 + width_of("Run the command ")
    page = lines(57, 200, wrapped(PROSE, 300)) + text(57, 240, "Run the command ") + text(x, 240, "make", font="M")
    file = pdf(page + text(57, 270, "count = len(items)", font="M"))
    _, (words, code) = parsed(file).blocks
    assert (words, code.children, code.fixed) == ("Run the command ", ("make",), True)
    assert outline(copied(file))[-1] == "count = len(items)"
    assert parsed(pdf(lines(57, 200, wrapped(PROSE, 200), font="M"))).blocks == [(PROSE,)]


def test_links_struck_words_and_check_boxes_keep_their_meaning():
    link = "/Annots[<</Subtype/Link/Rect[55 638 80 652]/A<</S/URI/URI(https://example.org/?a&b)>>>>]"
    box = "57 {} 8 8 re S\n"
    page = text(57, 200, "Shop prices are not binding.") + rule(125, 197, 141, 197)
    page += box.format(612) + rule(58, 223, 64, 229) + rule(58, 229, 64, 223) + text(70, 230, "Paid")
    file = pdf(page + box.format(592) + text(70, 250, "Due"), page_keys=link)
    first, *boxes = copied(file).paragraphs
    assert [(one.text, one.address) for one in first.hyperlinks] == [("Shop", "https://example.org/?a&b")]
    assert [run.text for run in first.runs if run.font.strike] == ["not"]
    assert [one.text for one in boxes] == ["☒\tPaid", "☐\tDue"]
    assert sum(isinstance(node, Span) for node in parsed(file).blocks[0]) == 2


def test_a_chart_is_a_picture_whose_labels_are_translated():
    curve = "100 500 m " + " ".join(f"{100 + 8 * n} {500 + n * n % 97} l" for n in range(40)) + " S\n"
    axes = rule(100, 230, 100, 350) + rule(100, 350, 420, 350)
    ticks = "".join(text(97 + 80 * n, 360, str(n), size=8) for n in range(5))
    result = copied(pdf(lines(57, 150, wrapped(PROSE, 300)) + curve + axes + ticks + text(250, 373, "Weeks", size=8)))
    assert outline(result) == [PROSE, "Weeks"]
    assert len(result.inline_shapes) == 1


def test_white_text_on_a_black_bar_is_not_blacked_out():
    assert outline(copied(pdf("50 530 300 24 re f 1 g\n" + text(57, 303, "It is a warning.")))) == ["It is a warning."]


def test_labels_stay_with_their_values_whichever_is_drawn_first():
    rows = [["Delivery", "free of charge"], ["Payment", "within thirty days"], ["Shipping", "by road"], ["Ask", "Ann"]]
    labels, values = (lines(x, 300, column) for x, column in zip((57, 200), zip(*rows, strict=True), strict=True))
    assert outline(copied(pdf(labels + values))) == outline(copied(pdf(values + labels))) == [rows]


def test_only_a_number_that_counts_the_pages_is_a_page_number():
    body = lines(57, 300, wrapped(PROSE, 300))
    pages = [body + text(290, 730, "2026"), *(body + text(57, 800, f"Order #77, page {n}") for n in (2, 3))]
    result = copied(pdf(*pages))
    assert "2026" in outline(result)
    assert result.sections[0].footer._element.xpath(".//w:fldSimple//w:t/text()") == ["2"]
