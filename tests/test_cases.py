"""The inputs that break translation servers, on the real default models."""

import json

from tests.shared_data import DATA

FILE = DATA.parent / "cases" / "documents.jsonl"
CASES = [json.loads(line) for line in FILE.read_text(encoding="utf-8").splitlines()] if FILE.is_file() else []
