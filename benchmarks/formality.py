"""How often a translation into German has the register that was asked for, by the measure of CoCoA-MT.

The folder holds NAME.en, NAME.formal.de and NAME.informal.de, where [F]...[/F] marks what shows the register.
A translation counts for a register if it has marked words of that reference and none of the other's. The model runs
once, since the register does not change its drafts.

python -m benchmarks.formality --model en-de-concat --data formality/dev
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from docnmt import Hardware, ModelPool, Options
from nmt.document.split import Split
from nmt.formats.text import parse_text
from nmt.pipeline.style import Style
from nmt.results import Formality, Segment


def shows(translation: str, reference: str) -> bool:
    words = set(re.findall(r"\w+", translation))
    return any(set(marked.split()) <= words for marked in re.findall(r"\[F\](.*?)\[/F\]", reference))


def row(name: str, documents: Sequence[Sequence[Segment]], references: Sequence[tuple[str, str]]) -> str:
    texts = (" ".join(segment.translation for segment in segments) for segments in documents)
    counts = Counter((shows(text, a), shows(text, b)) for text, (a, b) in zip(texts, references, strict=True))
    formal, informal = counts[True, False], counts[False, True]
    doubted = sum(any(d.kind == "formality" for s in segments for d in s.doubts) for segments in documents)
    shares = formal / (formal + informal), informal / (formal + informal), (formal + informal) / len(documents)
    return f"| {name} | {' | '.join(f'{100 * share:.1f}' for share in shares)} | {doubted} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en-de")
    parser.add_argument("--data", required=True, help="the path of the files, without their endings")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    sources, formal, informal = (
        Path(f"{arguments.data}.{ending}").read_text(encoding="utf-8").splitlines()
        for ending in ("en", "formal.de", "informal.de")
    )
    references = list(zip(formal, informal, strict=True))
    translator = ModelPool([arguments.model], Hardware(threads=arguments.threads)).translator("en", "de")
    documents = [Split(parse_text(source), "en", safeguards=True).sentences for source in sources]
    drafts = translator.begin(Options(check="rules"), None).documents(documents)
    print(f"{translator.name}, {len(sources)} texts\n")
    print("| `formality` | Formal (%) | Informal (%) | Show a register (%) | Doubts |\n|---|--:|--:|--:|--:|")
    print(row("the model's drafts", drafts, references))
    for formality in get_args(Formality):
        styles = [Style(translator.languages, sentences, Options(formality=formality)) for sentences in documents]
        edited = [list(map(style.styled, segments)) for style, segments in zip(styles, drafts, strict=True)]
        print(row(f"`{formality}`", edited, references))


if __name__ == "__main__":
    main()
