import ast
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "nitrate_cli"
LAYERS = ["words", "rounding", "errors", "files", "model", "inference", "tables", "logbook",
          "tanks", "ponds", "api", "__init__", "output", "web", "cli", "__main__"]  # fmt: skip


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
        "fastapi": ["web"],
        "numpy": ["model", "inference", "tanks", "ponds", "api", "output"],
    }
    strays = [
        (module, other)
        for module, others in imports().items()
        for other in others
        if LAYERS[layer(module)] not in homes.get(other.split(".")[0], LAYERS)
    ]
    assert strays == []


def names_used_in(*layers):
    return {
        (path.name, getattr(node, "attr", None) or getattr(node, "id", None))
        for name in layers
        for path in (PACKAGE / name).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute | ast.Name)
    }


def test_only_the_api_reads_the_clock():
    def reads_it(node):
        return (
            isinstance(node, ast.Attribute)
            and node.attr in ("now", "today")
            and getattr(node.value, "id", None) in ("date", "datetime")
        )

    readers = {
        path.relative_to(PACKAGE).parts[0]
        for path in PACKAGE.rglob("*.py")
        if any(map(reads_it, ast.walk(ast.parse(path.read_text(encoding="utf-8")))))
    }
    assert readers == {"api"}


def test_nothing_above_the_api_computes_an_estimate_or_reads_a_table():
    work = {"run_filter", "follow", "track_of", "pass_time", "quantile", "walk",
            "chance_above", "find_standing", "parse_table", "parse_logbook"}  # fmt: skip
    assert [used for used in names_used_in("output", "web", "cli") if used[1] in work] == []
