"""The syntax of site generators stays in place, and the prose within it is translated."""

import re
import tomllib
from random import Random

import pytest
import yaml

from nmt.errors import InputError, LimitError
from nmt.formats.document import Outcome, plain_text
from nmt.formats.markdown import parse_markdown
from tests.nmt.formats.messages.translating import shouted, texts, through
from tests.nmt.formats.scrambling import rewritten, scrambled

# What stands between « and » is prose.
PAGES = [
    # Hugo
    '«See» [«the guide»]({{< relref "a b.md#x" >}} "«Its title»") «for v»{{< param "v" >}}«.»\n',
    "{{% notice tip %}}\n«Save first.»\n{{% /notice %}}\n",
    '{{< figure src="a.png"\n    caption="«A cat»" class="wide one" >}}\n',
    '{{< details "«Open this»" >}}\n    «Indented.»\n\n    - «Item»\n{{< /details >}}\n\n    code\n',
    "1. «One»\n{{< note >}}\n   «Two»\n{{< /note >}}\n\n    «Three»\n",
    "{{< highlight go >}}\nfunc main() {\n\n  the code\n}\n{{< /highlight >}}\n«Done»\n",
    '{{< tab name="Intel" codelang="sh" >}}\nrun it\n{{< /tab >}}\n{{< tab name="«The rest»" >}}«Text»{{< /tab >}}\n',
    '«Term»\n: «Its meaning»\n\n## {{% heading "next" %}}\n',
    # Liquid and kramdown
    "[«Home»]({{ '/a b' | relative_url }}){:target=\"_blank\"} ![«Logo»]({% link a.png %})\n{: .note }\n",
    "{% if a > 1 %}\n«Many»\n{% else %}\n«One»\n{% endif %}\n\n«Say» {% if a %}«yes»{% else %}«no»{% endif %}\n",
    '{% include note.html content="«Be» **«careful»**" file="a.md" %}\n{% comment %}\nmine\n{% endcomment %}\n',
    "{% raw %}\n    code {{ x }}\n{% endraw %}\n\n<p class=\"{{ a }}\">«Hello» {{ user | default: '<b>' }}</p>\n",
    # MkDocs
    '!!! warning "«Data loss»"\n\n    «Gone.»\n\n    ??? tip inline\n        «More»\n\n            code\n«After»\n',
    '=== "«First»"\n\n    ``` sh\n    run it\n    ```\n\n=== "«Second»"\n    - «Item»\n\n'
    "- «a»\n\n    !!! note\n        «b»\n",
    '<div class="grid" markdown>\n- :material-clock:{ .lg } __«Fast»__\n- [«Go»](/x){ .md-button }\n</div>\n',
    '«Press» ++ctrl+c++ «to» ==«stop it»==\n\n--8<-- "a file.md"\n\n*[HTML]: a language\n',
    "::: pkg.module\n    options:\n      show_source: false\n\n/// note | «A title»\n«Text»\n///\n",
    # Docusaurus and MDX
    "import Tabs from '@theme/Tabs';\nimport {\n  A,\n} from './a';\n\n«import duties are due»\n",
    "export const A = ({b}) => {\n  const c = 1;\n\n  return <b>the text</b>;\n};\n\n«Text»\n",
    '<Tabs>\n  <TabItem value="a" label="«Apple»" default>\n    «Some text»\n    ```js\n    code\n    ```\n'
    '\n    - «Item»\n  </TabItem>\n  <TabItem value="b">«One»</TabItem>\n  <TabItem>«Two»</TabItem>\n</Tabs>\n',
    "<Card\n  items={[{label: '«First»', to: '/a'}]}\n  onClick={() => a > b}\n/>\n\n{/* a\n\nnote */}\n",
    '«It is» <Highlight color="#fff">«very green»</Highlight>«, with» \\{«braces»\\} «and» &lt;5\n',
    "<img src={require('./a.png').default} alt=\"«A cat»\" />\n\n<CodeBlock>\nrun it\n</CodeBlock>\n",
    ":::tip[«A title»]\n«Text»\n:::\n\n:::danger «Take care»\n\n«Text»\n\n:::\n\n> [!TIP] «A title»\n> «Text»\n",
    # Text with a place of its own, but not in code
    '«A» <img src="a.png" alt="«cat»"> [«b»][r] ![logo.png](a)\n\n[r]: /u \'«Title»\'\n',
    '`![a](b)` «or»\n\n```\n![a](b) {{< x title="a" >}}\n```\n\n    ![a](b) <Card title="a" />\n',
    "«A stray» {{ «and» {%\n",
]


def plain(page):
    return re.sub("[«»]", "", page)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("page", PAGES)
def test_syntax_stays_and_its_prose_is_translated(page, newline):
    page = page.replace("\n", newline)
    expected = re.sub("«(.*?)»", lambda prose: prose[1].upper(), page)
    assert shouted(plain(page), "markdown").rstrip() == expected.rstrip()


@pytest.mark.parametrize("seed", range(3))
def test_any_page_survives(seed):
    random = Random(seed)
    page = plain("\n---\n\n".join(random.sample(PAGES[:-1], 8)))
    assert through(page, "markdown", target="pl")[0] == page
    document = parse_markdown(page)
    output = document.render([scrambled(block, random) for block in document.blocks], Outcome())
    names = r"\{\{[<%] /?\w+|\{% \w+|</?[A-Z]\w+|^ *(?:!!!|\?\?\?|:::)"
    assert sorted(re.findall(names, output, re.M)) == sorted(re.findall(names, page, re.M))


def test_a_tag_that_is_a_word_does_not_cut_its_sentence():
    assert texts("It runs in a\n{{< term pod >}}\nof its own.\n", "markdown") == [
        "It runs in a {{< term pod >}} of its own."
    ]


def test_a_quotation_mark_cannot_end_an_argument():
    document = parse_markdown("{{< figure title=\"x\" >}}\n\n![y](a 'z')\n")
    assert document.render([('a "b"',), ("a ] b",), ("it's",)], Outcome()) == (
        "{{< figure title=\"a “b”\" >}}\n\n![a \\] b](a 'it’s')\n"
    )


YAML = """---
title: A title # why
subtitle: 'It''s here'
description: >-
  Two
  lines
summary: |
  Kept
slug: some words
tags: [a tag]
cover: {alt: A cat, image: a.png}
linkTitle: 2024
---
"""
TOML = """+++
title = 'A title' # title = "no"
notes = '''
description = "Kept"
'''
[params]
description = \"\"\"Two \\
  lines\"\"\"
+++
"""


@pytest.mark.parametrize("text", ["Words", "a: b # c", "yes", '- it\'s "so", \\ [x]', "12", "two\nlines", "é\x85"])
def test_front_matter_stays_valid(text):
    for page, read, load in [
        (YAML, ["A title", "It's here", "Two lines", "Kept", "A cat"], yaml.safe_load),
        (TOML, ["A title", "Two lines"], tomllib.loads),
    ]:
        document = parse_markdown(page)
        assert list(map(plain_text, document.blocks)) == read
        output = document.render([(text,)] * len(read), Outcome())

        def replaced(value, read=read):
            if isinstance(value, dict):
                return {key: replaced(member) for key, member in value.items()}
            return text if isinstance(value, str) and value.strip() in read else value

        before, after = load(page[4:-4]), load(output[4:-4])
        if "summary" in after:
            after["summary"] = after["summary"].removesuffix("\n")
        assert after == replaced(before)


def test_front_matter_keeps_its_styles():
    expected = YAML.replace("Two\n  lines", "Two lines")
    for text in ("A title", "It''s here", "Two lines", "Kept", "A cat"):
        expected = expected.replace(text, text.upper())
    assert shouted(YAML.replace("\n", "\r\n"), "markdown") == expected.replace("\n", "\r\n")


BODY = (
    '# Cats\n\n[a](#old-cats-1) <a href="#cats">b</a> [c](#no) `[d](#cats)`\n\n## Old cats\n\n## Old cats\n\n## Same\n'
)


def renamed(page):
    document = parse_markdown(page)
    blocks = [rewritten(block, lambda text: re.sub("[Cc]ats", "Kätzchen!", text)) for block in document.blocks]
    return document.render(blocks, Outcome())


def test_the_links_of_a_lone_file_follow_their_headings():
    output = renamed(BODY)
    assert '[a](#old-kätzchen-1) <a href="#kätzchen">b</a> [c](#no) `[d](#cats)`' in output
    assert "## Old Kätzchen!\n" in output


@pytest.mark.parametrize(
    ("before", "form"),
    [
        ("---\nlayout: page\n---\n", '<a id="{}"></a>'),
        ("{{< toc >}}\n\n", " {{#{}}}"),
        ("Top {/* #top */}\n===\n\n", " {{/* #{} */}}"),
    ],
)
def test_the_headings_of_a_site_keep_their_anchors(before, form):
    headings = re.findall("(?m)^#+ (.*)", output := renamed(before + BODY + "\n## Cats {: #mine}\n"))
    anchors = [form.format(anchor) for anchor in ("cats", "old-cats", "old-cats-1")]
    texts = ["Kätzchen!", "Old Kätzchen!", "Old Kätzchen!"]
    assert headings == [*map(str.__add__, texts, anchors), "Same", "Kätzchen! {: #mine}"]
    assert "(#old-cats-1)" in output


def test_mkdocs_has_anchors_of_its_own():
    assert '<a id="uber-cats"></a>' in renamed("## Über - cats\n\n!!! note\n    Text\n")


@pytest.mark.parametrize(
    "page", ["".join(" " * 4 * n + "!!! a\n" for n in range(150)), "---\n" + "a: b\n" * 50_000 + "---"], ids=range(2)
)
def test_an_oversized_page_is_refused(page):
    with pytest.raises(LimitError):
        parse_markdown(page)


def test_text_cannot_pass_for_a_placeholder():
    with pytest.raises(InputError, match="FDD0"):
        parse_markdown("`\ufdd09\ufdd1`")
