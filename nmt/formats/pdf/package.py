"""The parts that a new Word file needs besides its text: styles, bullets, relationships and the zip archive."""

import io
import zipfile
from html import escape

from nmt.formats.document import Outcome

FONTS = {"serif": "Times New Roman", "sans": "Arial", "mono": "Courier New", "math": "Cambria Math"}

_SCHEMAS = "http://schemas.openxmlformats.org/"
_RELATIONSHIPS = f"{_SCHEMAS}officeDocument/2006/relationships"
_NAMESPACES = (
    f'xmlns:w="{_SCHEMAS}wordprocessingml/2006/main" xmlns:r="{_RELATIONSHIPS}" '
    f'xmlns:wp="{_SCHEMAS}drawingml/2006/wordprocessingDrawing" xmlns:a="{_SCHEMAS}drawingml/2006/main" '
    f'xmlns:pic="{_SCHEMAS}drawingml/2006/picture"'
)
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_ROOTS = {"header": "hdr", "footer": "ftr"}
_STYLES = {
    **{
        f"Heading{level}": (f"heading {level}", f'<w:keepNext/><w:outlineLvl w:val="{level - 1}"/>')
        for level in range(1, 7)
    },
    "ListBullet": ("List Bullet", '<w:numPr><w:numId w:val="1"/></w:numPr>'),
    "ListNumber": ("List Number", ""),
    "FootnoteText": ("footnote text", ""),
}


class Package:
    """A part is named by its kind, such as "document" or "footer"."""

    def __init__(self) -> None:
        self._parts: dict[str, str] = {}
        self._images: dict[bytes, str] = {}
        self._relationships: dict[str, dict[tuple[str, str], str]] = {}  # by part, the id of each kind and target

    def add(self, part: str, content: str) -> str:
        """Returns the id by which the document refers to the part."""
        root = _ROOTS.get(part, part)
        self._parts[part] = f"<w:{root} {_NAMESPACES}>{content}</w:{root}>"
        return "" if part == "document" else self.relate("document", part, f"{part}.xml")

    def add_image(self, part: str, image: bytes) -> str:
        suffix = "png" if image.startswith(b"\x89PNG") else "jpeg"
        return self.relate(part, "image", self._images.setdefault(image, f"media/{len(self._images) + 1}.{suffix}"))

    def relate(self, part: str, kind: str, target: str) -> str:
        own = self._relationships.setdefault(part, {})
        return own.setdefault((kind, target), f"rId{len(own) + 1}")

    def add_styles(self, font: str, size: float, outcome: Outcome) -> None:
        language = f'<w:lang w:val="{outcome.target_lang}" w:bidi="{outcome.target_lang}"/>' * bool(outcome.target_lang)
        styles = "".join(
            f'<w:style w:type="paragraph" w:styleId="{id}"><w:name w:val="{name}"/><w:basedOn w:val="Normal"/>'
            f"<w:qFormat/><w:pPr>{properties}</w:pPr></w:style>"
            for id, (name, properties) in _STYLES.items()
        )
        self.add(
            "styles",
            f"<w:docDefaults><w:rPrDefault><w:rPr>{font_xml(font)}{size_xml(size)}{language}</w:rPr></w:rPrDefault>"
            '<w:pPrDefault/></w:docDefaults><w:style w:type="paragraph" w:default="1" w:styleId="Normal">'
            f'<w:name w:val="Normal"/><w:qFormat/></w:style>{styles}',
        )
        self.add(
            "numbering",
            '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/>'
            '<w:pStyle w:val="ListBullet"/><w:lvlText w:val="•"/></w:lvl></w:abstractNum>'
            '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
        )
        self.add(
            "settings",
            '<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" '
            'w:val="15"/></w:compat>',
        )

    def packed(self) -> bytes:
        types = "".join(
            f'<Override PartName="/word/{part}.xml" ContentType="application/vnd.openxmlformats-officedocument.'
            f'wordprocessingml.{part}{".main" * (part == "document")}+xml"/>'
            for part in self._parts
        )
        parts = {
            "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}package/2006/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Default Extension="png" ContentType="image/png"/><Default Extension="jpeg" ContentType="image/jpeg"/>'
            f"{types}</Types>",
            "_rels/.rels": _relationships({("officeDocument", "word/document.xml"): "rId1"}),
            **{f"word/{part}.xml": xml for part, xml in self._parts.items()},
            **{f"word/_rels/{part}.xml.rels": _relationships(own) for part, own in self._relationships.items()},
        }
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:  # `ZipInfo` has a fixed date, so equal input gives equal bytes
            for name, xml in parts.items():
                archive.writestr(zipfile.ZipInfo(name), _DECLARATION + xml, zipfile.ZIP_DEFLATED)
            for image, name in self._images.items():
                archive.writestr(zipfile.ZipInfo(f"word/{name}"), image)
        return packed.getvalue()


def font_xml(font: str) -> str:
    return '<w:rFonts w:ascii="{0}" w:hAnsi="{0}" w:cs="{0}"/>'.format(FONTS[font])


def size_xml(size: float) -> str:
    return '<w:sz w:val="{0}"/><w:szCs w:val="{0}"/>'.format(min(max(round(2 * size), 8), 200))


def _relationships(ids: dict[tuple[str, str], str]) -> str:
    rows = "".join(
        f'<Relationship Id="{id}" Type="{_RELATIONSHIPS}/{kind}" Target="{escape(target)}"'
        + (' TargetMode="External"/>' if kind == "hyperlink" else "/>")
        for (kind, target), id in ids.items()
    )
    return f'<Relationships xmlns="{_SCHEMAS}package/2006/relationships">{rows}</Relationships>'
