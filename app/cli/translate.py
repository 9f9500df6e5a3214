"""The command `translate`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from app.cli.options import MODEL_HELP, BeamSize, Check, Device, Memory, Precision, ReviewFile, Runtime, Threads
from nmt.errors import InputError


def translate(
    files: Annotated[list[Path], Argument(help="Files, folders of them, or - for standard input.")],
    to: Annotated[str, Option(help="The target language, such as en, en-GB or de-CH.")],
    source: Annotated[str | None, Option("--from", help="The source language; detected by default.")] = None,
    model: Annotated[str | None, Option(help=MODEL_HELP)] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="By default standard output for one text file, and otherwise NAME.LANGUAGE."),
    ] = None,
    format: Annotated[str | None, Option(help="Such as markdown or json. By default, what the extension says.")] = None,
    encoding: Annotated[
        str | None, Option(help="Of text files; by default what they declare, or UTF-8. Translations are in UTF-8.")
    ] = None,
    glossary: Annotated[Path | None, Option(help="Terms and their translations, as JSON, TSV or CSV.")] = None,
    memory: Memory = None,
    formality: Annotated[
        Literal["auto", "formal", "informal"],
        Option(case_sensitive=False, help="How the reader is addressed. auto follows the document's cues."),
    ] = "auto",
    context: Annotated[bool, Option(help="Read the neighbouring sentences.")] = True,
    check: Check = "full",
    review: ReviewFile = None,
    beam_size: BeamSize = None,
    server: Annotated[str | None, Option(metavar="URL", help="Translate on this running docnmt server.")] = None,
    api_key: Annotated[str | None, Option(envvar="DOCNMT_API_KEY", help="For --server.")] = None,
    runtime: Runtime = None,
    device: Device = None,
    precision: Precision = None,
    threads: Threads = None,
) -> None:
    """Translate documents, slides, spreadsheets, web pages, subtitles or software strings."""
    from app.cli.files import Translate, translate_files
    from app.cli.outputs import plan_tasks
    from app.cli.review import Review
    from nmt.bilingual.glossaries import load_glossary
    from nmt.bilingual.memories import load_memory
    from nmt.formats.registry import file_format
    from nmt.languages.codes import is_auto, language_code
    from nmt.results import Options

    pair = None if source is None or is_auto(source) else language_code(source, "--from"), language_code(to, "--to")
    terms = load_glossary(glossary, *pair) if glossary else {}
    sent = (load_memory(path).pairs(pair[0], to) for path in reversed(memory if memory and server else []))
    entries = {text: translation for pairs in sent for text, translation in pairs.items()}
    options = Options(
        use_context=context, check=check, beam_size=beam_size, glossary=terms, memory=entries, formality=formality
    )
    doubtful = Review(review)
    tasks = plan_tasks(files, output, format and file_format(format.lower()).name, to)
    doubtful.refuse_overwriting(
        filter(None, [glossary, *(memory or ()), *(path for task in tasks for path in task[:2])])
    )
    request: dict[str, Any] = {"target_lang": to, "source_lang": source, "encoding": encoding, "options": options}
    hardware = {"runtime": runtime, "device": device, "precision": precision, "threads": threads}
    translate_file: Translate
    if server is None:
        from app.settings import Settings

        pool = Settings.from_flags(model=model and [model], memory=memory or None, **hardware).pool()
        for own in pool.memories() if memory else ():
            own.require(*pair)
        translate_file = partial(pool.translate_file, **request)
    else:
        from app.cli.remote import Server

        if flags := [f"--{name}" for name, value in hardware.items() if value is not None]:
            raise InputError(f"With --server, the server's own settings hold. Leave out {' and '.join(flags)}.")
        translate_file = partial(Server(server, api_key).translate_file, model=model, **request)
    translate_files(tasks, translate_file, doubtful)
