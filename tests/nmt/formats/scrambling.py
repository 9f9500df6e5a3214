"""Stand-ins for translation that do all that the contract of `Span` allows."""

from dataclasses import replace

from nmt.formats.document import Span

WORDS = [
    *["Haus", "größer", "🎂", "a_b_c", "1.", "2)", "#", "-", "+", ">", "=", "===", "|", "~~", "\\", "!", ":", "'", '"'],
    *["<b>", "</p>", "<!--", "&", "&amp;", "*", "**", "_", "`", "[", "](x)", "-->", "{\\an8}", "]]>", "www.a.org"],
]


def rewritten(block, rewrite):
    """The same tree with each text rewritten."""
    return tuple(
        rewrite(node)
        if isinstance(node, str)
        else node
        if node.fixed
        else replace(node, children=rewritten(node.children, rewrite))
        for node in block
    )


def scrambled(block, random, top=True):
    """Hostile words in place of the text, siblings reordered, and some spans emptied. A block never ends empty."""
    nodes = [
        node if node.fixed or not node.children else replace(node, children=scrambled(node.children, random, False))
        for node in block
        if isinstance(node, Span)
    ]
    for _ in range(random.randint(int(top), 3)):
        words = " ".join(random.choices(WORDS, k=random.randint(1, 3)))
        nodes.append(random.choice(["", " "]) + words + random.choice(["", " "]))
    random.shuffle(nodes)
    return tuple(nodes)
