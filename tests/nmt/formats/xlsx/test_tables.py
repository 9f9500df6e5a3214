import pytest

from nmt.formats.xlsx import parse_xlsx
from tests.nmt.formats.office.packages import query, translated
from tests.nmt.formats.xlsx.excel_files import FIRST, MAIN, table, table_parts, values, xlsx_bytes

PART = "xl/tables/Costs.xml"


def book(formula="=1", headers=("Net", "Tax"), attributes="", **options):
    cells = {"A1": headers[0], "B1": headers[1], "A2": 5, "B2": 1, "A3": "Total", "D1": formula}
    columns = [
        '<tableColumn id="1" name="Net" totalsRowLabel="Total"/>',
        '<tableColumn id="2" name="Tax"><calculatedColumnFormula>Costs[[#This Row],[Net]]/5</calculatedColumnFormula>'
        "</tableColumn>",
    ]
    parts = [table("Costs", "A1:B3", columns, f'totalsRowCount="1" {attributes}')]
    return parse_xlsx(xlsx_bytes(cells | {"after": table_parts("Costs")}, parts=parts, **options))


def headers(result):
    names = query(result, PART, "//tableColumn/@name")
    assert [name.replace("_x000a_", "\n") for name in names] == [values(result)["A1"], values(result)["B1"]]
    return names


@pytest.mark.parametrize("inline", [False, True])
def test_a_column_is_renamed_in_its_header_its_table_and_every_formula(inline):
    names = '<definedName name="All">Costs[[Net]:[Tax]]</definedName>'
    document = book('=SUM(Costs[net],[1]!Other[Net])&"Costs[Net]"', names=names, inline=inline)
    result = translated(document, {"Net": "Netto #1", "Tax": "Steuer", "Total": "Summe"}.get)
    assert headers(result) == ["Netto #1", "Steuer"]
    assert query(result, FIRST, "//f/text()") == ['SUM(Costs[[Netto \'#1]],[1]!Other[Net])&"Costs[Net]"']
    assert query(result, PART, "//calculatedColumnFormula/text()") == ["Costs[[#This Row],[Netto '#1]]/5"]
    assert query(result, PART, "//@totalsRowLabel") == [values(result)["A3"]] == ["Summe"]
    assert query(result, MAIN, "//definedName/text()") == ["Costs[[Netto '#1]:[Steuer]]"]


@pytest.mark.parametrize(
    ("rewrite", "expected"),
    [
        (lambda text: "Geld" if text == "Net" else "GELD", ["Geld", "GELD (Tax)"]),
        (lambda text: "Tax", ["Tax (Net)", "Tax"]),
        (lambda text: text * 100, ["Net", "Tax"]),
        (lambda text: f" a\n{text} ", ["a_x000a_Net", "a_x000a_Tax"]),
    ],
)
def test_names_stay_unique_and_valid(rewrite, expected):
    assert headers(translated(book(), rewrite)) == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"formula": '=MATCH("Tax",Costs[#Headers],0)'}, ["Net", "Tax"]),
        ({"formula": "=Costs[[#Headers],[Tax]]"}, ["Net!", "Tax"]),
        ({"formula": '=SUM(INDIRECT("Costs[Net]"))'}, ["Net", "Tax"]),
        ({"formula": '=SUM(INDIRECT("Costs["&F1&"]"))'}, ["Net", "Tax"]),
        ({"attributes": 'tableType="queryTable"'}, ["Net", "Tax"]),
    ],
)
def test_a_header_stays_if_its_name_is_used_as_text(options, expected):
    assert headers(translated(book(**options), lambda text: f"{text}!")) == expected


def test_a_header_that_differs_from_its_column_is_left_alone():
    result = translated(book(headers=("Net amount", "Tax")), lambda text: f"{text}!")
    assert (values(result)["A1"], query(result, PART, "//tableColumn/@name")) == ("Net amount", ["Net", "Tax!"])
