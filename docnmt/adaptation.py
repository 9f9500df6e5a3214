"""The Python API for adapting a model to a team's own translations."""

from collections.abc import Sequence
from pathlib import Path

from docnmt._packages import internal_package
from docnmt.operations import Report, single_model
from docnmt.pool import ModelPool
from nmt.errors import InputError
from nmt.languages.codes import corpus_code, language_code
from nmt.languages.pairs import pair_name
from nmt.progress import progress_bar
from nmt.results import Options
from nmt.runtime.placement import Hardware

MIN_EFFORT, MAX_EFFORT = 0.01, 1000
SAMPLED_PAIRS = 30_000  # of a larger corpus, for each unit of effort


@internal_package("train")
def adapt(
    corpus: str | Path,
    output: str | Path,
    *,
    source_lang: str,
    target_lang: str,
    model: str | Path | None = None,
    effort: float = 1.0,
    hardware: Hardware | None = None,
) -> Report:
    """Train `model`, by default the pair's own, on a corpus, and write a model that serves to the folder `output`.

    `effort` scales the most work that training may do. The report has the scores `before` and `after` on held-out
    pairs, and a `verdict`: `better`, `unclear` or `worse`. A call that was interrupted resumes if it is repeated.
    """
    from train.adaptation.output import check_output
    from train.adaptation.pairs import split_corpus
    from train.corpus import Corpus

    if not MIN_EFFORT <= effort <= MAX_EFFORT:
        raise InputError(f"effort must be between {MIN_EFFORT} and {MAX_EFFORT}.")
    pair = language_code(source_lang, "source_lang"), language_code(target_lang, "target_lang")
    languages = corpus_code(source_lang, "source_lang"), corpus_code(target_lang, "target_lang")
    folder, machine = Path(output).expanduser(), hardware or Hardware()
    check_output(folder)
    split = split_corpus(Corpus(str(corpus), *languages), pair, round(SAMPLED_PAIRS * max(1, effort)))
    base = single_model(model or pair_name(pair), "Adapt", machine)

    def serve(served: str | Path, sentences: Sequence[str]) -> list[str]:
        pool = ModelPool([served], machine)
        try:
            with progress_bar("Translating") as progress:
                result = pool.translator(*pair).translate(sentences, Options(), progress)
        finally:
            pool.close()
        return [segment.translation for segment in result.segments]

    from train.adaptation.run import Adaptation  # only now, so that a faulty file is refused before PyTorch loads

    return Adaptation(split, base, languages, folder, effort, machine, serve).run()
