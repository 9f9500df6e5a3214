"""Which texts stay for the sake of formulas. LibreOffice is the oracle for the formulas' values."""

import re
from random import Random

import pytest

from nmt.formats.document import Outcome, Span, plain_text
from nmt.formats.xlsx import parse_xlsx
from tests.nmt.formats.office.packages import needs_libreoffice, query, saved_by_libreoffice, translated
from tests.nmt.formats.xlsx.excel_files import MAIN, NAMESPACES, table, table_parts, values, xlsx_bytes

CELLS = {
    **{"A1": "Item", "B1": "Cost", "C1": "Note"},
    **{"A2": "Rent", "B2": 500, "C2": "late"},
    **{"A3": "Food", "B3": 70, "C3": "paid"},
    **{"A4": "Rail", "B4": 3, "C4": "A3"},
    **{"A6": "Food", "C6": "Title"},
}
ITEMS, ALL = "Rent Food Rail", "Item Cost Note Rent late Food paid Rail A3 Title"
NAMES = (
    '<definedName name="Items">S1!$A$2:$A$4</definedName><definedName name="Unused">S1!$C$1:$C$9</definedName>'
    '<definedName name="IsLate">S1!$C$2="late"</definedName><definedName name="Loop">Loop</definedName>'
)
# A formula, and the texts that must stay for it.
CASES = [
    ("SUM(A1:C4)+COUNTA(A:A)+ROWS(Items)+MAX(S1!B:B)+B2*B3", ""),
    ('IF(A2="","",B2)&IF(A3<>"",1,0)&ISTEXT(A4)&(C2>0)', ""),
    ('COUNTIF(A:B,">50")', ""),
    ('"A2"&"S1!A3"', ""),
    ("SUM(B2:INDEX(A:B,4,2))+SUM(OFFSET(A1,1,0,3,2))", ""),
    ("C6", "Title"),
    ('"Total: "&S1!A2', "Rent"),
    ('IF(A2="rent",1,0)+IF("Rent"=A3,1,0)', "Rent"),
    ('IF(A2>"G",1,0)', "Rent"),
    ("IF(A3=A6,1,0)+EXACT(A2,A4)", ITEMS),
    ('COUNTIF(A:A,"Food")', "Food"),
    ('SUMIF(A:A,"<>food",B:B)', "Food"),
    ('SUMIF(A1:A4,"R*",B1:B4)', "Rent Rail"),
    ('SUMIFS(B:B,A:A,"?ood",C:C,"*aid*")', "Food paid"),
    ('COUNTIF(A2:A4,"~*")', ""),
    ('COUNTIF(A2:A4,"<M")', ITEMS),
    ("SUMIF(A2:A4,A6,B2:B4)", ITEMS),
    ('SUM(COUNTIF(A2:A4,{"Rent","Food"}))', ITEMS),
    ('SUMPRODUCT((A2:A4="Rent")*B2:B4)', "Rent"),
    ("SUMPRODUCT(1/COUNTIF(A2:A4,A2:A4))", ITEMS),
    ('VLOOKUP("Food",$A$2:$C$4,2,FALSE)', ITEMS),
    ("VLOOKUP(A6,A2:C3,3,0)", "Rent Food late paid"),
    ('HLOOKUP("Cost",A1:C4,3,0)', "Item Cost Note Food paid"),
    ('INDEX(B2:B4,MATCH("Rail",Items,0))', ITEMS),
    ("INDEX(C2:C3,2)", "late paid"),
    ('LEN(A2)&LEFT(A3,2)&FIND("i",A4)', ITEMS),
    ("LEN(INDEX(A2:INDEX(A4:A4,1),2))", ITEMS),
    ("LEN(CHOOSE(2,A2,IF(B2,A3)))", "Rent Food"),
    ("LEN(OFFSET(A1,2,2))", "paid"),
    ("LEN(OFFSET(A1,B4,0))", f"Item {ITEMS}"),
    ('INDIRECT("S1!C"&3)', "paid"),
    ('INDIRECT("A"&B4)', f"Item {ITEMS}"),
    ("INDIRECT(C4)", "A3 Food"),
    ("INDIRECT(ADDRESS(B4,1))", f"Item {ITEMS}"),
    ('INDIRECT(CONCATENATE("A",ROW()-7))', f"Item {ITEMS}"),
    ('COUNTIF(A:A,"*")', ""),
    ("IF(IsLate,1,0)", "late"),
    ("COUNTIF(2:2,C3)", "Rent late paid"),
    ("LEN('S1'!$A$2)", "Rent"),
]
# The same for formulas that LibreOffice does not compute as Excel does, or that keep a whole workbook.
OTHER_CASES = [
    ("_xlfn.XLOOKUP(A6,A2:A3,C2:C3)", "Rent Food late paid"),
    ("_xlfn.TEXTJOIN(1,1,'S1:S2'!A2)", "Rent"),
    ("[1]S1!A2&Loop&'S 1'!#REF!&[0]!IsLate", "late"),
    ('INDIRECT("R2C1",FALSE)', ALL),
    ("LEN(A2", ALL),
    ("(" * 5000 + "A1" + ")" * 5000, ALL),
]


def kept(content):
    document, outcome = parse_xlsx(content), Outcome()
    translated(document, outcome=outcome)
    fixed = [n for n, block in enumerate(document.blocks) if isinstance(block[0], Span) and block[0].fixed]
    assert [number for number, _ in outcome.added] == fixed
    return {plain_text(document.blocks[number]) for number in fixed}


@pytest.mark.parametrize(("formula", "expected"), CASES + OTHER_CASES, ids=lambda value: value[:40])
def test_only_the_texts_that_a_formula_depends_on_stay(formula, expected):
    assert kept(xlsx_bytes(CELLS | {"E9": f"={formula}"}, {}, names=NAMES)) == set(expected.split())


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        (
            {"E2": '<f t="shared" ref="E2:E3" si="0">LEN(A2)&amp;C$2</f>', "E3": '<f t="shared" si="0"/>'},
            "Rent Food late",
        ),
        ({"E1": '<f t="shared" ref="E1:F1" si="0">VLOOKUP(1,A1:B1,1)</f>'}, "Item Cost Note"),
        ('<dataValidation type="list" sqref="A6"><formula1>$A$2:$A$4</formula1></dataValidation>', ITEMS),
        ('<dataValidation type="list" sqref="C2 C3"><formula1>"late,paid"</formula1></dataValidation>', "late paid"),
        ('<dataValidation type="list" sqref="F1"><formula1>INDIRECT(E1)</formula1></dataValidation>', None),
        (
            '<dataValidation type="list"><formula1><f>S1!$A$2</f></formula1><sqref>C6</sqref></dataValidation>',
            "Rent Title",
        ),
        ('<dataValidation type="whole" sqref="B1:B9"><formula1>1</formula1></dataValidation>', ""),
        ('<cfRule type="expression"><formula>$C2="paid"</formula></cfRule>', "paid"),
        ('<cfRule type="containsText"><formula>NOT(ISERROR(SEARCH("R",A2)))</formula></cfRule>', ITEMS),
        ('<cfRule type="cellIs"><formula>"Rent"</formula></cfRule>', ITEMS),
        ('<cfRule type="cellIs"><formula>0</formula></cfRule>', ""),
        ('<cfRule type="duplicateValues"/>', ITEMS),
        (
            '<autoFilter ref="A1:C3"><filterColumn colId="2"><filter val="late"/></filterColumn></autoFilter>',
            "late paid",
        ),
        ('<autoFilter ref="A1:C4"/>', ""),
    ],
)
def test_shared_formulas_rules_and_filters_count(extra, expected):
    if isinstance(extra, str):
        is_format = extra.startswith("<cfRule")
        extra = {
            "after": f'<conditionalFormatting sqref="A2:A4">{extra}</conditionalFormatting>' if is_format else extra
        }
    expected = f"{ITEMS} Note late paid A3 Title" if expected is None else expected
    assert kept(xlsx_bytes(CELLS | extra, names=NAMES)) == set(expected.split())


@pytest.mark.parametrize("source", ['ref="A1:B3" sheet="S1"', 'name="Costs"'])
def test_a_pivot_table_keeps_its_source_and_its_own_cells(source):
    cache = f"<pivotCacheDefinition {NAMESPACES}><worksheetSource {source}/></pivotCacheDefinition>"
    parts = [
        table("Costs", "A1:B3", ["Item", "Cost"]),
        ("pivotCacheDefinition", "xl/cache.xml", cache, MAIN),
        ("pivotTable", "xl/pivot.xml", '<pivotTableDefinition><location ref="C6:D9"/></pivotTableDefinition>'),
    ]
    assert kept(xlsx_bytes(CELLS, parts=parts)) == {"Item", "Cost", "Rent", "Food", "Title"}


def test_a_translation_must_not_start_to_match():
    content, outcome = xlsx_bytes(CELLS | {"E1": '=COUNTIF(A2:A4,"R*")'}), Outcome()
    result = translated(parse_xlsx(content), lambda text: f"r {text}", outcome)
    assert (values(result)["A3"], values(result)["C2"]) == ("Food", "r late")
    assert sum("would change the result of the formula in S1!E1" in message for _, message in outcome.added) == 1


def test_many_kept_texts_are_summed_up(monkeypatch):
    monkeypatch.setattr("nmt.formats.xlsx.workbook.MAX_REPORTS", 2)
    document, outcome = parse_xlsx(xlsx_bytes(CELLS | {"E1": "=CONCAT(A1:C9)"})), Outcome()
    assert values(translated(document, outcome=outcome))["C6"] == "Title"
    assert [message[:12] for _, message in outcome.added] == ["This was not", "This was not", "8 more texts"]


def recalculation_book():
    """Each case has a sheet and its own words, so that no case is shielded by the texts that another one keeps."""
    sheets, names = [], ""
    for number, (formula, _) in enumerate(CASES, 1):

        def own(text, number=number):
            text = re.sub(
                r"\b(Items?|IsLate|Cost|Note|Rent|late|Food|paid|Rail|Title)\b", rf"\1_{number}", text, flags=re.I
            )
            return text.replace("S1", f"S{number}").replace("?ood", f"?ood_{number}")

        cells = {address: own(value) if isinstance(value, str) else value for address, value in CELLS.items()}
        sheets.append(cells | {"E9": own(f"={formula}")})
        names += own("".join(re.findall('<definedName name="I.*?</definedName>', NAMES)))
    costs = {"A1": "Thing", "B1": "Net", "C1": "Tax [%]", "A2": "Tea", "B2": 5, "C2": 1, "A3": "Jam", "B3": 7, "C3": 2}
    formulas = '=SUM(Costs[Net])&"/"&SUM(Costs[[net]:[Tax \'[%\']]])&"/"&SUMIF(Costs[Thing],"Tea",Costs[Net])&"/"&Taxes'
    sheets.append(costs | {"E9": formulas, "after": table_parts("Costs")})
    names += "<definedName name=\"Taxes\">SUM(Costs[[#Data],[Tax '[%']]])</definedName>"
    costs_part = (*table("Costs", "A1:C3", ["Thing", "Net", "Tax [%]"]), f"xl/worksheets/sheet{len(sheets)}.xml")
    return xlsx_bytes(*sheets, names=names, parts=[costs_part]), len(sheets)


@needs_libreoffice
def test_libreoffice_computes_the_same_values(tmp_path):
    (content, count), random = recalculation_book(), Random(0)
    rewrites = [
        lambda text: f"{text[::-1]}, d'or #{random.randrange(9)}",
        lambda text: "same",
        lambda text: re.sub("^[A-Za-z]+", random.choice(["Rent", "Food", "late", "=B2+"]), text),
    ]
    results = [translated(parse_xlsx(content), rewrite) for rewrite in rewrites]
    assert values(results[1], count)["B1"] == "same (Net)" and values(results[1], 1)["A2"] == "same"
    before, *after = saved_by_libreoffice(tmp_path, "xlsx", content, *results)

    def computed(book):
        return [query(book, f"xl/worksheets/sheet{n}.xml", "//c[f]/v/text()") for n in range(1, count + 1)]

    expected = computed(before)
    assert expected[-1] == ["12/15/5/3"] and not [one for one in expected if not one or one[0].startswith("#")]
    assert [computed(book) for book in after] == [expected] * len(rewrites)
