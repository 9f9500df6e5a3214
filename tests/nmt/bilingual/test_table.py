import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.bilingual.files import text_lines
from nmt.bilingual.languages import Languages
from nmt.bilingual.table import Table
from nmt.errors import InputError

GERMAN = ["Die Tür ist alt und klemmt.", "Wir schicken Ihnen morgen eine neue.", "Bitte schließen Sie das Fenster."]
ENGLISH = ["The door is old and sticks.", "We will send you a new one tomorrow.", "Please close the window."]
PAIRS = "\n".join(map("\t".join, zip(GERMAN, ENGLISH, strict=True)))
CELL = st.text('ab ",;\n', min_size=1, max_size=8).map(lambda text: f"{text}c".strip())


def table(text, name="pairs", encoding="utf-8"):
    return Table(text_lines(io.BytesIO(text.encode(encoding)), name), name)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.tuples(CELL, CELL).map(list), min_size=1, max_size=6),
    st.sampled_from("\t,;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8-sig", "utf-16"]),
)
def test_what_a_spreadsheet_writes_is_read_back(rows, separator, quoting, encoding):
    csv.writer(written := io.StringIO(), delimiter=separator, quoting=quoting).writerows([["de", "en"], *rows])
    assert [row.cells for row in table(written.getvalue(), encoding=encoding).rows] == rows


def test_a_row_keeps_the_number_of_its_first_line():
    assert [row.line for row in table('de\ten\n"a\nb"\t"c\n\nd"\ne\tf').rows] == [2, 6]


def test_without_a_header_the_name_or_the_texts_give_the_direction():
    assert table(PAIRS).columns(Languages("de", "en")) == (0, 1)
    assert table(PAIRS).columns(Languages("en", "de")) == (1, 0)
    assert table("a\tb", "tm.en-de.tsv").columns(Languages("de", "en")) == (1, 0)
    assert table(PAIRS, "my-tm.tsv").identified_languages() == {"de": 0, "en": 1}
    with pytest.raises(InputError, match="which column is de"):
        table("1\t2").columns(Languages("de", "en"))
