"""A translation as an HTTP response: JSON, a file, or an NDJSON stream."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, repeat
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from app.http.errors import NDJSON, http_error, problem_json
from app.metrics import Metrics
from app.result_json import to_response
from app.submission import SubmissionOptions
from docnmt import Translation
from docnmt.plan import Plan
from nmt.formats.registry import FORMATS, result_suffix
from nmt.pipeline.document_pass import Pass
from nmt.pipeline.run import Progress

logger = logging.getLogger(__name__)

# A stream is translated in sections. The first are small, for a quick start, and later ones fill the model's batches.
FIRST_SECTION_SIZES, SECTION_SIZE = (2, 4, 8, 16, 32), 64


def whole_response(options: SubmissionOptions, result: Translation, content: bytes) -> Response:
    if options.kind != "file":
        return Response(to_response(result), media_type="application/json")
    headers = {"X-Docnmt-Warnings": str(sum(len(segment.warnings) for segment in result.segments))}
    if options.details:
        return Response(to_response(result, content), headers=headers, media_type="application/json")
    name = PurePosixPath(options.filename)
    filename = quote(
        f"{name.stem}.{result.target_lang}{result_suffix(name.name, options.format)}", safe="", errors="replace"
    )
    headers["Content-Disposition"] = f"attachment; filename=\"{filename}\"; filename*=UTF-8''{filename}"
    return Response(content, headers=headers, media_type=FORMATS[options.format].media_type)


class TranslationStream(StreamingResponse):
    """The models are loaded before the status is sent, and are kept until the response ends, however it ends."""

    def __init__(self, plan: Plan[Any], progress: Progress, metrics: Metrics) -> None:
        self._models = ExitStack()
        lines = _lines(self._models.enter_context(plan.begin(progress)), metrics, held=plan.split.warns_on_rendering)
        # The second header tells nginx not to buffer the stream.
        headers = {"X-Docnmt-Segments": str(len(plan.split.order)), "X-Accel-Buffering": "no"}
        super().__init__(lines, headers=headers, media_type=NDJSON)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._models:
            await super().__call__(scope, receive, send)


def _lines(translation_pass: Pass[Any], metrics: Metrics, *, held: bool) -> Iterator[str]:
    """The stream's lines. The status has already been sent, so an error is reported as the last line.

    Segments that are `held` come at the end, when the format has added its warnings.
    """
    sent = 0
    try:
        for _ in translation_pass.sections(chain(FIRST_SECTION_SIZES, repeat(SECTION_SIZE))):
            sent += len(new := [] if held else translation_pass.assemblies[0].final(sent))
            yield "".join(_line(segment.model_dump_json()) for segment in new)
        _, result = translation_pass.result()
        metrics.count(result)
        yield "".join(_line(segment.model_dump_json()) for segment in result.segments[sent:])
        yield _line(result.model_dump_json(exclude={"segments"}))
    except ClientDisconnect:
        return
    except Exception as error:
        if (failure := http_error(error)).status == 500:
            logger.exception("Unexpected error")
        yield _line(problem_json(failure))


def _line(json: str) -> str:
    """Escape three line separators that JSON allows in a string, because many clients would split a line at them."""
    return json.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}) + "\n"
