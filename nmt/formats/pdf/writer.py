"""Writes the content of a PDF as WordprocessingML, in one column."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import count

from nmt.formats.document import Outcome
from nmt.formats.office.walk import xml_text
from nmt.formats.pdf.elements import Cell, Content, Element, Paragraph, Picture, Run, Table
from nmt.formats.pdf.lines import Style
from nmt.formats.pdf.package import Package, font_xml, size_xml

TWIPS, EMUS = 20, 12_700  # in a point
CELL_PADDING = 3
_PLAIN_BULLETS = set("•◦▪●○·∙‣⁃–-*o")  # any other may mean something, as a tick does
_RULE = 'w:val="single" w:sz="4" w:space="0" w:color="808080"'
_SPACER = '<w:p><w:pPr>{}<w:spacing w:line="{}" w:lineRule="exact"/></w:pPr></w:p>'
_NOTE_SEPARATORS = "".join(
    f'<w:footnote w:type="{kind}" w:id="{id}"><w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>'
    for id, kind in ((-1, "separator"), (0, "continuationSeparator"))
)


def write_docx(content: Content, runs: Mapping[Paragraph, Sequence[Run]], outcome: Outcome) -> bytes:
    """`runs` has the translated paragraphs."""
    package, page, area, ids = Package(), content.page, content.text_area, count(1)
    scale = min(1, 1584 / max(page.width, page.height))  # Word's largest page
    width, height = max(144, scale * page.width), max(144, scale * page.height)
    left, right = (min(max(margin, 18), width / 4) for margin in (area.left, page.width - area.right))
    top, bottom = (min(max(margin, 36), 72, height / 4) for margin in (area.top, page.height - area.bottom))

    def writer(part: str) -> _Writer:
        return _Writer(package, part, content, runs, ids, outcome.right_to_left, height - top - bottom - 72)

    package.add_styles(content.font, content.size, outcome)
    room, section = width - left - right, ""
    for part, elements in (("header", content.header), ("footer", content.footer)):
        if elements:
            space = _SPACER.format("", 10 * TWIPS)  # between it and the text
            xml = writer(part).elements(elements, room)
            id = package.add(part, xml + space if part == "header" else space + xml)
            section += f'<w:{part}Reference w:type="default" r:id="{id}"/>'
    if content.notes:
        notes = (writer("footnotes").note(number, note, room) for number, note in enumerate(content.notes, 1))
        package.add("footnotes", _NOTE_SEPARATORS + "".join(notes))
    margins = {"top": top, "right": right, "bottom": bottom, "left": left, "header": 28, "footer": 28, "gutter": 0}
    section += f"<w:pgSz {_twips(w=width, h=height)}/><w:pgMar {_twips(**margins)}/>"
    body = writer("document").elements(content.body, room)
    package.add("document", f"<w:body>{body}<w:sectPr>{section}</w:sectPr></w:body>")
    return package.packed()


class _Writer:
    def __init__(
        self,
        package: Package,
        part: str,
        content: Content,
        runs: Mapping[Paragraph, Sequence[Run]],
        ids: "count[int]",
        right_to_left: bool,
        max_height: float,
    ) -> None:
        self._package, self._part, self._content, self._runs = package, part, content, runs
        self._ids, self._right_to_left, self._max_height = ids, right_to_left, max_height

    def elements(self, elements: Sequence[Element], width: float) -> str:
        pieces: list[str] = []
        for element in elements:
            if isinstance(element, Table):
                spacing = max(1, round(TWIPS * (element.space_before - 4)))
                spacer = _SPACER.format("<w:pageBreakBefore/>" * element.new_page, spacing)
                pieces += [spacer * bool(pieces), self._table(element, width)]
            elif isinstance(element, Paragraph):
                pieces.append(self._paragraph(element, width))
            elif isinstance(element, Picture):
                pieces.append(self._picture(element, width))
        ends_in_paragraph = elements and not isinstance(elements[-1], Table)  # as a cell or a part must
        return "".join(pieces) + ("" if ends_in_paragraph else _SPACER.format("", TWIPS))

    def note(self, number: int, note: Paragraph, width: float) -> str:
        mark = f'<w:r><w:rPr>{size_xml(note.size)}<w:vertAlign w:val="superscript"/></w:rPr><w:footnoteRef/></w:r>'
        paragraph = self._paragraph(note, width, mark + self._run(Run(" ", Style()), note.size))
        return f'<w:footnote w:id="{number}">{paragraph}</w:footnote>'

    def _paragraph(self, paragraph: Paragraph, width: float, note_mark: str = "") -> str:
        runs, marker = list(self._runs.get(paragraph, paragraph.runs)), paragraph.marker
        is_bullet = marker in _PLAIN_BULLETS and not paragraph.heading
        style = "FootnoteText" if note_mark else "ListBullet" if is_bullet else "ListNumber" if marker else ""
        style = f"Heading{paragraph.heading}" if paragraph.heading else style
        indent, first = min(max(paragraph.indent, 0), 0.6 * width), paragraph.first_indent
        if marker:
            # Numbers are written as text, because a contract cites them and they must never change.
            first = min(first, -paragraph.size * (0.5 + 0.55 * len(marker)))
            indent = max(indent, -first)
            own = paragraph.runs[0].style
            is_bold = own.bold and all(run.style.bold for run in paragraph.runs if run.text.strip())
            runs[:0] = [] if is_bullet else [Run(f"{marker}\t", Style(is_bold, font=self._content.font))]
        first = max(min(first, 0.3 * width), -indent)
        indents = _twips(left=indent, **{"hanging" if first < 0 else "firstLine": abs(first)})
        properties = self._properties(paragraph, style, f"<w:ind {indents}/>", paragraph.alignment, paragraph.size)
        return f"<w:p>{properties}{note_mark}{''.join(self._run(run, paragraph.size) for run in runs)}</w:p>"

    def _properties(self, element: Element, style: str, indent: str, alignment: str, size: float) -> str:
        space = max(0, element.space_before - 0.4 * size)  # a line is higher than the box of its letters
        properties = [
            f'<w:pStyle w:val="{style}"/>' * bool(style),
            "<w:pageBreakBefore/>" * element.new_page,
            "<w:bidi/>" * self._right_to_left,
            f"<w:spacing {_twips(before=space)}/>{indent}",
            f'<w:jc w:val="{alignment}"/>' * (alignment != "left"),
            f"<w:rPr>{size_xml(size)}</w:rPr>",
        ]
        return f"<w:pPr>{''.join(properties)}</w:pPr>"

    def _run(self, run: Run, size: float) -> str:
        style = run.style
        properties = [
            font_xml(style.font) * (style.font != self._content.font),
            "<w:b/><w:bCs/>" * style.bold,
            "<w:i/><w:iCs/>" * style.italic,
            "<w:strike/>" * style.strike,
            f'<w:color w:val="{style.colour}"/>' * bool(style.colour),
            size_xml(size) * (size != self._content.size),
            '<w:u w:val="single"/>' * style.underline,
            f'<w:vertAlign w:val="{style.script}"/>' * bool(style.script),
            "<w:rtl/>" * (self._right_to_left and not run.fixed),
        ]
        parts = escape(xml_text(run.text), quote=False).split("\t")
        text = "<w:tab/>".join(f'<w:t xml:space="preserve">{part}</w:t>' for part in parts)
        if style.note and self._part == "document":
            text = f'<w:footnoteReference w:id="{style.note}"/>'
        xml = f"<w:r><w:rPr>{''.join(properties)}</w:rPr>{text}</w:r>"
        if style.field:
            return f'<w:fldSimple w:instr="{style.field}">{xml}</w:fldSimple>'
        if style.link:
            return (
                f'<w:hyperlink r:id="{self._package.relate(self._part, "hyperlink", style.link)}">{xml}</w:hyperlink>'
            )
        return xml

    def _picture(self, picture: Picture, width: float) -> str:
        box, column, id = picture.box, picture.column, next(self._ids)
        scale = EMUS * min(1, max(width, 12) / box.width, max(self._max_height, 12) / box.height)
        extent = f'cx="{round(box.width * scale)}" cy="{round(box.height * scale)}"'
        share = (box.left - column.left) / max(1, column.width - box.width)  # of the free space, on its left
        alignment = "left" if share < 0.2 else "right" if share > 0.8 else "center"
        return (
            f"<w:p>{self._properties(picture, '', '', alignment, 4)}<w:r><w:drawing><wp:inline><wp:extent {extent}/>"
            f'<wp:docPr id="{id}" name="{id}"/><a:graphic>'
            '<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic>'
            f'<pic:nvPicPr><pic:cNvPr id="{id}" name="{id}"/><pic:cNvPicPr/></pic:nvPicPr><pic:blipFill>'
            f'<a:blip r:embed="{self._package.add_image(self._part, picture.image)}"/>'
            "<a:stretch><a:fillRect/></a:stretch></pic:blipFill>"
            f'<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {extent}/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr>'
            "</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>"
        )

    def _table(self, table: Table, room: float) -> str:
        # A column needs room for its padding, and for a translation that is a little longer.
        widths = [width + 2 * CELL_PADDING for width in table.widths]
        widths = [width * min(1.1, (max(room, 12) + 2 * CELL_PADDING) / sum(widths)) for width in widths]
        indent = max(0, min(table.box.left - table.column.left, room - sum(widths))) - CELL_PADDING
        sides = ("top", "left", "bottom", "right", "insideH", "insideV") if table.ruled else ()
        padding = "".join(
            f'<w:{side} {_twips(w=length)} w:type="dxa"/>'
            for side, length in zip(("top", "left", "bottom", "right"), (1.5, CELL_PADDING) * 2, strict=True)
        )
        pieces = [
            f"<w:tbl><w:tblPr>{'<w:bidiVisual/>' * self._right_to_left}",
            f'<w:tblW {_twips(w=sum(widths))} w:type="dxa"/><w:tblInd {_twips(w=indent)} w:type="dxa"/>',
            f'{_borders("tbl", sides)}<w:tblLayout w:type="fixed"/><w:tblCellMar>{padding}</w:tblCellMar></w:tblPr>',
            f"<w:tblGrid>{''.join(f'<w:gridCol {_twips(w=width)}/>' for width in widths)}</w:tblGrid>",
        ]
        for number, row in enumerate(table.rows):
            rules = [side for side, edge in (("top", number), ("bottom", number + 1)) if edge in table.rules]
            below = _by_column(table.rows[number + 1]) if number + 1 < len(table.rows) else {}
            pieces.append("<w:tr>")
            for column, cell in _by_column(row).items():
                width = sum(widths[column : column + cell.columns])
                starts_merge = column in below and below[column].continues
                merge = "<w:vMerge/>" if cell.continues else '<w:vMerge w:val="restart"/>' * starts_merge
                span = f'<w:gridSpan w:val="{cell.columns}"/>' * (cell.columns > 1)
                pieces += [
                    f'<w:tc><w:tcPr><w:tcW {_twips(w=width)} w:type="dxa"/>{span}{merge}{_borders("tc", rules)}',
                    f"</w:tcPr>{self.elements(cell.content, width - 2 * CELL_PADDING)}</w:tc>",
                ]
            pieces.append("</w:tr>")
        return "".join([*pieces, "</w:tbl>"])


def _by_column(row: list[Cell]) -> dict[int, Cell]:
    return {sum(cell.columns for cell in row[:number]): cell for number, cell in enumerate(row)}


def _borders(owner: str, sides: Sequence[str]) -> str:
    borders = "".join(f"<w:{side} {_RULE}/>" for side in sides)
    return f"<w:{owner}Borders>{borders}</w:{owner}Borders>" if sides else ""


def _twips(**lengths: float) -> str:
    return " ".join(f'w:{name}="{round(TWIPS * length)}"' for name, length in lengths.items())
