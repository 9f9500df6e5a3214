import json
from base64 import b64encode

import pytest

from app import slices
from docnmt import Segment, Translation, Usage


@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_slices_change_nothing(monkeypatch, count):
    monkeypatch.setattr(slices, "SEGMENTS", 2)
    monkeypatch.setattr(slices, "FILE_BYTES", 3)
    segments = [Segment(source=f'"{number}\n}}', translation="ä\0") for number in range(count)]
    result = Translation(
        translation="a\n}", source_lang="en", target_lang="de", model="m", segments=segments, usage=Usage()
    )
    assert slices.as_answer(result) == result.model_dump_json().encode()
    file = b"x" * count
    assert json.loads(slices.as_answer(result, file)) == result.model_dump() | {"file": b64encode(file).decode()}
    assert slices.from_stored(slices.as_stored(result)) == result
