"""Small PowerPoint files, built from the XML of their shapes. Lengths are in points."""

from tests.nmt.formats.office.packages import DRAWING, OOXML, package

NAMESPACES = f'xmlns:p="{OOXML}/presentationml/2006/main" {DRAWING}'
MAIN, FIRST, LAYOUT, MASTER = "ppt/presentation.xml", "ppt/slides/s9.xml", "ppt/layout.xml", "ppt/master.xml"


def pptx_bytes(*slides, layout="", master="", styles="", parts=()):
    """The slides' file names run backwards. `parts` lists the kind, name and XML of parts of the first slide."""
    names = [f"ppt/slides/s{9 - number}.xml" for number in range(len(slides))]
    entries = "".join(f'<p:sldId id="{256 + number}" r:id="s{9 - number}"/>' for number in range(len(slides)))
    size = '<p:sldSz cx="9144000" cy="6858000"/>'
    files = {
        MAIN: f"<p:presentation {NAMESPACES}><p:sldIdLst>{entries}</p:sldIdLst>{size}</p:presentation>",
        LAYOUT: page(layout, "sldLayout"),
        MASTER: page(master, "sldMaster", f"<p:txStyles>{styles}</p:txStyles>"),
        **dict(sorted(zip(names, map(page, slides), strict=True))),
        **{name: xml for _, name, xml in parts},
    }
    links = [("", "officeDocument", MAIN), (LAYOUT, "slideMaster", MASTER), *((FIRST, *part[:2]) for part in parts)]
    links += [link for name in names for link in [(MAIN, "slide", name), (name, "slideLayout", LAYOUT)]]
    return package(files, links, {MAIN: "presentationml.presentation.main"})


def page(shapes, root="sld", after=""):
    return f"<p:{root} {NAMESPACES}><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>{after}</p:{root}>"


def shape(content, placeholder=None, size=None, body="<a:bodyPr/>"):
    """`content` is a text, runs or paragraphs."""
    mark = "" if placeholder is None else f"<p:ph {placeholder}/>"
    names = f'<p:nvSpPr><p:cNvPr id="2" name="Shape"/><p:cNvSpPr/><p:nvPr>{mark}</p:nvPr></p:nvSpPr>'
    frame = f"<a:xfrm>{rectangle(0, 0, *size)}</a:xfrm>" if size else ""
    return f"<p:sp>{names}<p:spPr>{frame}</p:spPr><p:txBody>{body}{paragraphs(content)}</p:txBody></p:sp>"


def table(*rows, width=200):
    def row(cells):
        xml = "".join(f"<a:tc><a:txBody><a:bodyPr/>{paragraphs(cell)}</a:txBody></a:tc>" for cell in cells)
        return f'<a:tr h="381000">{xml}</a:tr>'

    grid = "<a:tblGrid>" + f'<a:gridCol w="{width * 12700}"/>' * len(rows[0]) + "</a:tblGrid>"
    return graphic(f"<a:tbl>{grid}{''.join(map(row, rows))}</a:tbl>", (width * len(rows[0]), 30 * len(rows)))


def graphic(xml, size=(100, 100)):
    data = f"<a:graphic><a:graphicData>{xml}</a:graphicData></a:graphic>"
    return f"<p:graphicFrame><p:xfrm>{rectangle(0, 0, *size)}</p:xfrm>{data}</p:graphicFrame>"


def rectangle(x, y, width, height):
    return f'<a:off x="{x * 12700}" y="{y * 12700}"/><a:ext cx="{width * 12700}" cy="{height * 12700}"/>'


def paragraphs(content):
    if content.startswith("<a:p>"):
        return content
    return f"<a:p>{content if content.startswith('<') else run(content)}</a:p>"


def run(text, attributes="", children=""):
    return f"<a:r><a:rPr {attributes}>{children}</a:rPr><a:t>{text}</a:t></a:r>"
