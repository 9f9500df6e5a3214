"""A whole page: its front matter, its body, and the text within its tags."""

from collections.abc import Sequence
from itertools import islice

from nmt.formats.document import Block, Document, Outcome, plain_text
from nmt.formats.markdown.anchors import Heading, kept_anchors
from nmt.formats.markdown.blocks import Body
from nmt.formats.markdown.front_matter import FRONT_MATTER, front_matter_regions
from nmt.formats.markdown.regions import Region, enclosed_region
from nmt.formats.markdown.tags import PLACEHOLDER, Tags
from nmt.formats.signs import check_signs
from nmt.formats.splicing import Change, spliced


def parse_markdown(text: str) -> Document[str]:
    """The text within tags comes last, so that none of it stands between two sentences of the body."""
    if "\r" in text and "\n" not in text:  # the patterns know only the other line endings
        page = parse_markdown(text.replace("\r", "\n"))
        return Document(page.blocks, lambda blocks, outcome: page.render(blocks, outcome).replace("\n", "\r"))
    check_signs(text)
    match = FRONT_MATTER.match(text)
    head, head_regions = (match[0], list(front_matter_regions(match))) if match else ("", [])
    tags = Tags(text[len(head) :])
    body = Body(tags)
    within = {
        number: [
            region
            for start, end, closing in tags.all[number].texts
            for region in enclosed_region(tags.all[number].source[start:end], start, closing, body.env)
        ]
        for number in body.live_tags
    }
    regions = [*head_regions, *body.regions, *(region for own in within.values() for region in own)]
    links = {number: tags.all[number].source for number in body.live_tags if tags.all[number].role == "anchor"}

    def render(blocks: Sequence[Block], _: Outcome) -> str:
        remaining = iter(blocks)
        translated = {id(region): list(islice(remaining, len(region.blocks))) for region in regions}

        def changes(own: Sequence[Region]) -> list[Change]:
            return [change for region in own for change in region.changes(translated[id(region)])]

        headings = [
            Heading(level, plain_text(region.blocks[0]), plain_text(translated[id(region)][0]))
            for level, region in body.headings
        ]
        anchors = kept_anchors(head + "\n" + tags.restored(body.without_code), headings, set(links.values()))
        ids = [
            (region.end, region.end, suffix)
            for (_, region), suffix in zip(body.headings, anchors.suffixes, strict=True)
        ]
        sources = {number: spliced(tags.all[number].source, changes(own)) for number, own in within.items()}
        sources |= {number: anchors.links.get(link, link) for number, link in links.items()}
        written = spliced(tags.hidden, changes(body.regions) + ids)
        return spliced(head, changes(head_regions)) + PLACEHOLDER.sub(
            lambda placeholder: sources.get(int(placeholder[1]), tags.of(placeholder).source), written
        )

    return Document([block for region in regions for block in region.blocks], render)
