"""The most memory that a document takes, from its parsing to its response.

The figures cover the costliest content that is known for each format, so a real document takes much less.
"""

from collections.abc import Mapping

from nmt.formats.registry import Format
from nmt.formats.survey import Survey

REQUEST_BYTES = 500_000
CHARACTER_BYTES, SENTENCE_BYTES = 100, 3000
SECTION_SENTENCES, SECTION_SENTENCE_BYTES = 1000, 20_000  # the sentences that are being translated at one time
SOURCE_COPIES = 6  # of a file or its XML: as it came, decoded, rewritten and in the response
SIGN_BYTES = {"markdown": 2000, "epub": 1300, "json": 1000, "po": 1000, "text": 1000}  # the parser's objects
OTHER_SIGN_BYTES = 500
PDF_BYTES, PDF_COPIES = 50_000_000, 20  # its text is counted once it is known
ENTRY_BYTES, ENTRY_CHARACTER_BYTES = 1000, 20  # of a glossary, a memory or corrections
PAIRS_COPIES = 25  # of a file that is read into pairs


def document_bytes(survey: Survey, format: Format = "text") -> int:
    parsed = SOURCE_COPIES * survey.size + SIGN_BYTES.get(format, OTHER_SIGN_BYTES) * survey.signs
    translated = CHARACTER_BYTES * survey.characters + SENTENCE_BYTES * survey.ends
    return REQUEST_BYTES + parsed + translated + SECTION_SENTENCE_BYTES * min(survey.ends, SECTION_SENTENCES)


def file_bytes(size: int, format: Format) -> int:
    """For a file's own bytes, which are mostly its pictures."""
    return PDF_BYTES + PDF_COPIES * size if format == "pdf" else SOURCE_COPIES * size


def entries_bytes(*tables: Mapping[str, str] | Mapping[int, str]) -> int:
    lengths = (len(str(source)) + len(target) for table in tables for source, target in table.items())
    return sum(ENTRY_BYTES + ENTRY_CHARACTER_BYTES * length for length in lengths)


def pairs_bytes(size: int) -> int:
    return REQUEST_BYTES + PAIRS_COPIES * size


def result_bytes(stored: int) -> int:
    """For sending a stored result."""
    return SOURCE_COPIES * stored
