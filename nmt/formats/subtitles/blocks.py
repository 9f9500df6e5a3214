"""Joins the cues that one sentence is spread over into one block, and splices translations into the file."""

import re
from collections.abc import Sequence

from nmt.formats.document import Block, Document, Outcome, plain_text
from nmt.formats.signs import check_signs
from nmt.formats.subtitles.cues import SRT, VTT, Cue, Dialect, read_cues, with_entities_of
from nmt.formats.subtitles.layout import SENTENCE_END, lay_out, standalone_tags
from nmt.formats.subtitles.turns import Turn, merged, read_turns

MAX_PAUSE_S = 1.5
MAX_OVERLAP_S = 0.25  # cues that overlap for longer belong to different speakers
MAX_JOINED_CUES = 5  # automatic captions have no punctuation, so joining needs a limit
MAX_JOINED_CHARS = 300
STYLE = re.compile(r"<[a-zA-Z][^<>]*>")


def parse_srt(text: str) -> Document[str]:
    return _parse(text, with_entities_of(text, SRT))


def parse_vtt(text: str) -> Document[str]:
    return _parse(text, VTT)


def _parse(text: str, dialect: Dialect) -> Document[str]:
    check_signs(text)
    groups: list[list[Turn]] = []
    previous: Cue | None = None  # the previous cue, if a sentence may continue from it
    for cue in read_cues(text, dialect):
        turns = read_turns(cue, text, dialect)
        # A timestamp or an unpaired tag among the words must not move to another cue.
        joinable = len(turns) == 1 and turns[0].spoken and not any(standalone_tags(turns[0].block))
        follows = previous and -MAX_OVERLAP_S <= cue.start_s - previous.end_s <= MAX_PAUSE_S
        if joinable and follows and _continues(groups[-1], turns[0]):
            groups[-1] += turns
        else:
            groups += [[turn] for turn in turns]
        previous = cue if joinable else None
    blocks = [tuple(merged([node for turn in group for node in (" ", *turn.block)][1:])) for group in groups]

    def render(translations: Sequence[Block], outcome: Outcome) -> str:
        pieces, position = [], 0
        for group, block, translation in zip(groups, blocks, translations, strict=True):
            if translation != block:
                for turn, source in zip(group, lay_out(translation, group, dialect), strict=True):
                    pieces += [text[position : turn.start], source]
                    position = turn.end
        return "".join([*pieces, text[position:]])

    return Document(list(blocks), render)


def _continues(group: list[Turn], turn: Turn) -> bool:
    """Whether the turn continues the sentence in `group`."""
    texts = [plain_text(each.block).strip() for each in (*group, turn)]
    before, after = texts[-2:]
    abbreviation = before.endswith(".") and not before.endswith("..") and after[:1].islower()
    return (
        (abbreviation or not SENTENCE_END.search(before))
        and not turn.new_speaker
        # A change of voice, colour or italics marks another speaker.
        and STYLE.findall(group[-1].prefix) == STYLE.findall(turn.prefix)
        and len(texts) <= MAX_JOINED_CUES
        and sum(map(len, texts)) <= MAX_JOINED_CHARS
    )
