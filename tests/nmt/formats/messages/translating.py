"""Stand-ins for the translation of a file of messages."""

from nmt.formats.document import Outcome, plain_text
from nmt.formats.registry import parse
from nmt.results import Options
from tests.copier import copier
from tests.nmt.formats.scrambling import rewritten


def shouted(text, format, target="de", warnings=None, tag=""):
    document = parse(text, format, target)
    outcome = Outcome("en", tag or target, warnings=warnings or {})
    return document.render([rewritten(block, str.upper) for block in document.blocks], outcome)


def texts(text, format, target="de"):
    """What is sent for translation."""
    return [text for block in parse(text, format, target).blocks if (text := plain_text(block)).strip()]


def through(text, format, rewrite=lambda text: text, target="de"):
    """The whole pipeline, with a model that is this function. Returns the file and the warnings."""
    content, result = copier(rewrite, pair=f"en-{target}").translate_parsed(parse(text, format, target), Options())
    return content, [warning for segment in result.segments for warning in segment.warnings]
