"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

MODEL_HELP = "A pair such as de-en, a name from `docnmt models`, a model's folder, or a T5 or Marian hub id."
Model = Annotated[str, Argument(help=MODEL_HELP)]
Runtime = Annotated[str | None, Option(help="auto, onnx, torch or torchscript.")]
Device = Annotated[str | None, Option(help="auto, cpu, cuda or cuda:N.")]
Precision = Annotated[str | None, Option(help="auto, fp32, fp16 or int8.")]
Threads = Annotated[int | None, Option(help="CPU threads; all cores by default.")]
BeamSize = Annotated[int | None, Option(help="1 is greedy. By default the model decides.")]
Check = Annotated[Literal["full", "rules"], Option(help="rules skips the check of meaning, which costs a model pass.")]
Memory = Annotated[
    list[Path] | None, Option(help="A translation memory: TMX, or a table with a column for each language. Repeatable.")
]
ReviewFile = Annotated[Path | None, Option(help="Write the doubtful segments to this CSV or TSV file.")]
Recipe = Annotated[str, Argument(help="A TOML file, or the name of one that ships with docnmt.")]
Overrides = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a key of the recipe.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
CORPUS_HELP = "A prefix (a/test for a/test.de, a/test.en and a/test.docids), a file, or SOURCE,TARGET."
