"""Imports point one way, from the interfaces down to the kernels."""

import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
RANKS = {
    "errors": 0,
    "version": 0,
    "udfs": 1,
    "core": 2,
    "readers": 2,
    "charts": 2,
    "miners": 3,
    "report": 4,
    "calls": 5,
}
INTERFACES = 6


def imports():
    """Pairs of (importing, imported) modules within the package, each as the parts after `sqlmine`."""
    for folder, prefix in (("sqlmine", ()), ("udfs", ("udfs",))):
        for path in (ROOT / folder).rglob("*.py"):
            own = (*prefix, *path.relative_to(ROOT / folder).with_suffix("").parts)
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("sqlmine"):
                    for name in node.names:
                        yield own, (*node.module.split(".")[1:], name.name)


def test_no_layer_imports_one_above_it():
    pairs = list(imports())
    assert len(pairs) > 500
    assert [
        pair for pair in pairs if RANKS.get(pair[1][0], INTERFACES) > RANKS.get(pair[0][0], INTERFACES)
    ] == []


def test_kernels_call_only_what_their_cache_key_covers():
    miners = {path.name for path in (ROOT / "udfs").iterdir() if path.is_dir()}
    crossing = [
        (own, other) for own, other in imports() if own[0] == other[0] == "udfs" and other[1] in miners
    ]
    assert [(own, other) for own, other in crossing if own[1] != other[1]] == []


def test_importing_sqlmine_loads_neither_numba_nor_an_extra():
    heavy = "{'numba', 'plotly', 'sklearn', 'sqlglot', 'openpyxl', 'distributed'}"
    check = f"import sys, sqlmine; sqlmine.connect(); print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True, cwd=ROOT).strip() == "[]"
