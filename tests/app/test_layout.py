"""Imports inside app/ run one way, and only the HTTP layer knows the web framework."""

import ast
from pathlib import Path

import pytest

APP = Path(__file__).parents[2] / "app"
# From the bottom up. A module or folder may import only those before it.
LAYERS = [
    *("settings", "logs", "capacity", "metrics", "result_json", "submission", "translation_service"),
    *("storage", "jobs", "http", "state", "routes", "application", "cluster", "cli"),
]


def imports_of(layer):
    """The dotted names that a layer imports, each with its file, wherever in the file the import stands."""
    for path in [*APP.glob(f"{layer}.py"), *APP.glob(f"{layer}/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((path, f"{prefix}{alias.name}".split(".")) for alias in node.names)


def test_every_module_has_a_layer_and_few_are_loose():
    assert {path.relative_to(APP).parts[0].removesuffix(".py") for path in APP.rglob("*.py")} == {"__init__", *LAYERS}
    assert len(list(APP.glob("*.py"))) <= 10


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    assert not [(path, name) for path, name in imports_of(layer) if name[0] == "app" and name[1] not in allowed]


@pytest.mark.parametrize("layer", LAYERS[: LAYERS.index("http")])
def test_jobs_storage_and_what_they_import_know_no_web_framework(layer):
    assert not [(path, name) for path, name in imports_of(layer) if name[0] in ("fastapi", "starlette", "uvicorn")]
