import ast
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "nitrate_cli"
LAYERS = ["__init__", "words", "rounding", "errors", "files", "model", "inference", "tables",
          "logbook", "tanks", "ponds", "api", "output", "web", "cli", "__main__"]  # fmt: skip


def imports():
    """Each module's name, and the modules that it imports, lazily or not."""
    names = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
        for path in PACKAGE.rglob("*.py")
    }
    found = {}
    for name, path in names.items():
        found[name] = set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found[name] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                members = {f"{node.module}.{alias.name}" for alias in node.names}
                found[name] |= members & set(names) or {node.module}
    return found


def layer(module):
    return LAYERS.index([*module.split("."), "__init__"][1])


def test_imports_point_one_way():
    upward = [
        (module, other)
        for module, others in imports().items()
        for other in others
        if other.startswith("nitrate_cli") and layer(other) > layer(module)
    ]
    assert upward == []
    assert len(list(TopologicalSorter(imports()).static_order())) > 50  # a cycle would raise


def test_each_heavy_library_stays_in_its_layer():
    homes = {
        "pandas": ["ponds", "api"],
        "sklearn": ["ponds"],
        "matplotlib": ["output"],
        "typer": ["cli"],
    }
    strays = [
        (module, other)
        for module, others in imports().items()
        for other in others
        if LAYERS[layer(module)] not in homes.get(other.split(".")[0], LAYERS)
    ]
    assert strays == []
