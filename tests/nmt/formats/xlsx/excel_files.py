"""Small Excel files, built from the values of their cells."""

import re
from html import escape
from itertools import groupby

from tests.nmt.formats.docx.word_files import RELATIONSHIPS, unzipped
from tests.nmt.formats.office.packages import OOXML, package, query

NAMESPACES = f'xmlns="{OOXML}/spreadsheetml/2006/main" xmlns:r="{RELATIONSHIPS}"'
MAIN, STRINGS, FIRST = "xl/workbook.xml", "xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"


def xlsx_bytes(*sheets, inline=False, names="", parts=()):
    """A sheet maps an address to a number, a text, a formula with its `=`, or the XML of runs or of a formula.

    Its key "after" gives the XML after the cells. Sheets are named S1, S2 and so on. `parts` lists the kind, name and
    XML of more parts, and may add the part that refers to each if that is not the first sheet.
    """
    strings = {}

    def cell(address, value):
        if not isinstance(value, str):
            return f'<c r="{address}"><v>{value}</v></c>'
        if value.startswith(("=", "<f")):
            return f'<c r="{address}">{f"<f>{escape(value[1:])}</f>" if value[0] == "=" else value}</c>'
        xml = value if value.startswith("<r>") else f'<t xml:space="preserve">{escape(value)}</t>'
        if inline:
            return f'<c r="{address}" t="inlineStr"><is>{xml}</is></c>'
        return f'<c r="{address}" t="s"><v>{strings.setdefault(xml, len(strings))}</v></c>'

    def sheet(cells):
        addresses = sorted(set(cells) - {"after"}, key=lambda address: (int(address[1:]), address))
        rows = groupby(addresses, lambda address: address[1:])
        data = "".join(f'<row r="{row}">{"".join(cell(one, cells[one]) for one in same)}</row>' for row, same in rows)
        return f"<worksheet {NAMESPACES}><sheetData>{data}</sheetData>{cells.get('after', '')}</worksheet>"

    files = {f"xl/worksheets/sheet{number}.xml": sheet(cells) for number, cells in enumerate(sheets, 1)}
    links = [("", "officeDocument", MAIN), *((MAIN, "worksheet", name) for name in files)]
    links += [(*(source or [FIRST]), kind, name) for kind, name, _, *source in parts]
    types = {MAIN: "spreadsheetml.sheet.main"} | dict.fromkeys(files, "spreadsheetml.worksheet")
    entries = "".join(f'<sheet name="S{n}" sheetId="{n}" r:id="sheet{n}"/>' for n in range(1, len(sheets) + 1))
    files[MAIN] = f"<workbook {NAMESPACES}><sheets>{entries}</sheets><definedNames>{names}</definedNames></workbook>"
    if not inline:
        files[STRINGS] = f"<sst {NAMESPACES}>{''.join(f'<si>{xml}</si>' for xml in reversed(strings))}</sst>"
        last = len(strings) - 1  # stored backwards, since their order says nothing about the reading order
        files = {n: re.sub(r'(?<=t="s"><v>)\d+', lambda m: str(last - int(m[0])), xml) for n, xml in files.items()}
        links.append((MAIN, "sharedStrings", STRINGS))
    return package(files | {name: xml for _, name, xml, *_ in parts}, links, types)


def table(name, area, columns, attributes="", inside=""):
    """The entry for `parts`. Its sheet needs `table_parts` after its cells. A column is a name, or its own XML."""
    xml = "".join(
        column if column.startswith("<") else f'<tableColumn id="{number}" name="{escape(column)}"/>'
        for number, column in enumerate(columns, 1)
    )
    start = f'<table {NAMESPACES} id="{len(name)}" name="{name}" displayName="{name}" ref="{area}" {attributes}>'
    return "table", f"xl/tables/{name}.xml", f"{start}{inside}<tableColumns>{xml}</tableColumns></table>"


def table_parts(*names):
    return "<tableParts>" + "".join(f'<tablePart r:id="{name}"/>' for name in names) + "</tableParts>"


def values(content, sheet=1):
    """What each cell holds, or what its formula gave last."""
    shared = query(content, STRINGS, "si") if STRINGS in unzipped(content) else []
    found = {}
    for cell in query(content, f"xl/worksheets/sheet{sheet}.xml", "//c[v or is]"):
        holder = shared[int(cell.findtext("v"))] if cell.get("t") == "s" else cell
        found[cell.get("r")] = "".join(part.text or "" for part in holder.iter("t", "v"))
    return found
