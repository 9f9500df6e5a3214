"""Runs one of the engines that `benchmarks.engines` compares docnmt with:  python peers.py ENGINE SETTINGS

SETTINGS are the engine's arguments as JSON. Each line of standard input is a JSON list of sentences, and is answered
with their translations and the seconds that they took. Bergamot's wheels end at Python 3.10, so this file runs on its
own and imports nothing of ours.
"""

import importlib
import importlib.util
import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

Translate = Callable[[list[str]], list[str]]

BERGAMOT = {
    "gemm-precision": "int8shiftAlphaAll",
    "beam-size": 1,
    "mini-batch-words": 1024,
    "max-length-break": 128,
    "max-length-factor": 2.0,
    "skip-cost": True,
    "ssplit-mode": "sentence",
    "workspace": 128,
}


def bergamot(folder: str, workers: int) -> Translate:
    # Importing the package would go to the network, so only its extension is loaded.
    package = importlib.util.find_spec("bergamot")
    assert package and package.origin, "pip install --no-deps bergamot==0.4.5"
    sys.path.append(str(Path(package.origin).parent))
    engine = importlib.import_module("_bergamot")

    def find(pattern: str) -> list[str]:
        return sorted(map(str, Path(folder).resolve().glob(pattern)))

    vocabularies = find("*vocab.*spm")  # one, or the source's and the target's
    files = {
        "models": find("model.*bin"),
        "vocabs": [vocabularies[0], vocabularies[-1]],
        "shortlist": [*find("lex.*bin"), False],
    }
    service = engine.Service(engine.ServiceConfig(numWorkers=workers, logLevel="off"))
    with tempfile.NamedTemporaryFile("w", suffix=".yml") as config:
        config.write("".join(f"{key}: {json.dumps(value)}\n" for key, value in (BERGAMOT | files).items()))
        config.flush()
        model = service.modelFromConfigPath(config.name)

    def translate(sentences: list[str]) -> list[str]:
        responses = service.translate(model, engine.VectorString(sentences), engine.ResponseOptions())
        return [response.target.text for response in responses]

    return translate


def ctranslate2(folder: str, workers: int, subwords: str, prompt: str, batch_sentences: int) -> Translate:
    # CTranslate2 imports these for its converters if they are installed, which would inflate its memory figure.
    sys.modules.update(dict.fromkeys(["torch", "transformers"]))  # type: ignore[arg-type]
    from ctranslate2 import Translator
    from sentencepiece import SentencePieceProcessor

    pieces = SentencePieceProcessor(model_file=subwords)
    translator = Translator(folder, compute_type="int8", inter_threads=workers, intra_threads=1)

    def translate(sentences: list[str]) -> list[str]:
        sources = [[*pieces.encode(prompt + sentence, out_type=str), "</s>"] for sentence in sentences]
        results = translator.translate_batch(sources, max_batch_size=batch_sentences, beam_size=4, length_penalty=0.6)
        return [pieces.decode([p for p in result.hypotheses[0] if p != "<unk>"]) for result in results]

    return translate


def main() -> None:
    engines: dict[str, Callable[..., Translate]] = {"bergamot": bergamot, "ctranslate2": ctranslate2}
    translate = engines[sys.argv[1]](**json.loads(sys.argv[2]))
    for line in sys.stdin:
        sentences, started = json.loads(line), time.perf_counter()
        print(json.dumps([translate(sentences), time.perf_counter() - started]), flush=True)


if __name__ == "__main__":
    main()
