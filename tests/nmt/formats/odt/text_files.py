"""Small OpenDocument texts, built from the XML of their paragraphs."""

from tests.nmt.formats.docx.word_files import zipped

_OASIS = "urn:oasis:names:tc:opendocument:xmlns"
_PREFIXES = {"fo": "xsl-fo-compatible", "svg": "svg-compatible", "draw": "drawing"}
NAMESPACES = " ".join(
    f'xmlns:{prefix}="{_OASIS}:{_PREFIXES.get(prefix, prefix)}:1.0"'
    for prefix in ("office", "text", "style", "table", "manifest", *_PREFIXES)
)
MEDIA_TYPE = "application/vnd.oasis.opendocument.text"


def odt_bytes(body, automatic="", styles="", header="", manifest=""):
    page = f'<style:master-page style:name="Standard"><style:header>{header}</style:header></style:master-page>'
    entries = {"/": MEDIA_TYPE, "content.xml": "text/xml", "styles.xml": "text/xml"}
    manifest += "".join(
        f'<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{kind}"/>'
        for path, kind in entries.items()
    )
    content = f"<office:automatic-styles>{automatic}</office:automatic-styles>"
    content += f"<office:body><office:text>{body}</office:text></office:body>"
    styles = f"<office:styles>{styles}</office:styles><office:master-styles>{page}</office:master-styles>"
    return zipped(
        {
            "mimetype": MEDIA_TYPE,
            "content.xml": f"<office:document-content {NAMESPACES}>{content}</office:document-content>",
            "styles.xml": f"<office:document-styles {NAMESPACES}>{styles}</office:document-styles>",
            "META-INF/manifest.xml": f"<manifest:manifest {NAMESPACES}>{manifest}</manifest:manifest>",
        }
    )


def paragraph(*content):
    return f"<text:p>{''.join(content)}</text:p>"


def span(text, style):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def style(name, attributes, family="text"):
    properties = f"<style:{family}-properties {attributes}/>"
    return f'<style:style style:name="{name}" style:family="{family}">{properties}</style:style>'
