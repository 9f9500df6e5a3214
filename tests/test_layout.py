"""Imports run one way, and light paths stay light."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from nmt.languages.codes import language_name

ROOT = Path(__file__).parents[1]
BARRED = {
    "nmt": {"train", "export", "docnmt", "app", "fastapi", "spacy"},
    "train": {"export", "docnmt", "app", "fastapi"},
    "export": {"train", "docnmt", "app", "fastapi"},
    "docnmt": {"app", "fastapi"},
    "app": set(),
}


# Inside nmt/, a folder imports only those to its left. The text side and the model side meet in one module.
TEXT_SIDE = ["languages", "bilingual", "formats", "document", "safeguards", "context", "pipeline"]
MODEL_SIDE = ["languages", "model", "checkpoints", "runtime", "decoding"]
FOLDERS = {path.parent.name for path in (ROOT / "nmt").glob("*/__init__.py")}


def imports(path):
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    names = {
        f"{node.module}.{alias.name}" for node in nodes if isinstance(node, ast.ImportFrom) for alias in node.names
    }
    return names | {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}


@pytest.mark.parametrize("package", BARRED)
def test_imports_run_one_way(package):
    for path in set((ROOT / package).rglob("*.py")) - {ROOT / "docnmt" / "__main__.py"}:
        barred = BARRED[package] | {"transformers", "ctranslate2", "benchmarks", "tests"}
        assert not {name.split(".")[0] for name in imports(path)} & barred, path


def test_imports_run_one_way_inside_nmt():
    assert {*TEXT_SIDE, *MODEL_SIDE} == FOLDERS
    for path in (ROOT / "nmt").rglob("*.py"):
        folder, names = path.relative_to(ROOT).parts[1], imports(path)
        allowed = {
            other for side in (TEXT_SIDE, MODEL_SIDE) if folder in side for other in side[: side.index(folder) + 1]
        }
        if path == ROOT / "nmt" / "pipeline" / "translator.py":
            allowed = FOLDERS
        if folder in MODEL_SIDE:  # a manifest stores which neighbours its model reads
            names = {name for name in names if not name.startswith("nmt.context.windows.")}
        assert {name.split(".")[1] for name in names if name.startswith("nmt.")} & FOLDERS <= allowed, path


@pytest.mark.parametrize("package", ["nmt", "app"])
def test_a_package_has_few_loose_files(package):
    assert len(list((ROOT / package).glob("*.py"))) <= 10


def test_only_the_profiles_and_the_catalogue_name_a_language():
    codes = [path.stem for path in (ROOT / "nmt" / "languages" / "profiles").glob("[a-z]*.py")]
    named = re.compile("|".join([*(f'"{code}"' for code in codes), *(rf"\b{language_name(code)}\b" for code in codes)]))
    for path in (ROOT / "nmt").rglob("*.py"):
        if not {"languages", "catalogue.py"} & set(path.relative_to(ROOT).parts):
            assert not named.findall(path.read_text(encoding="utf-8")), path


@pytest.mark.parametrize(
    ("modules", "absent"),
    [
        ("app.cli", "torch numpy fastapi onnxruntime"),
        ("docnmt, app.cli.uvicorn_server, nmt.runtime.onnx", "torch spacy"),
        ("train.run", "fastapi spacy onnxruntime"),
    ],
)
def test_heavy_libraries_are_imported_only_where_used(modules, absent):
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not set(loaded.split()) & set(absent.split())
