"""The layout's rules."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import fourfold

SOURCE = Path(__file__).parents[2] / "src"
ORDER = """read.values read.columns read.labels read.suspects read.classes
read.rows read.tables read.sets
stored names formulas sample tally counting ranking
stats.methods stats.exact stats.clusters stats.intervals stats.significance stats.paired
stats.estimates stats.areas stats.guarantees
planning averages
show.layout result show.reports counts perclass confusion sweep comparison unpaired pickles
plot.canvas plot.cases plot.curves plot.metrics plot.__init__ __init__"""
EVALUATION = """document holm findings records models segments cases parts baseline measure
wording.phrases wording.notes wording.verdict wording.metrics wording.changes wording.curves
wording.methods wording.outline formats.grid formats.text formats.markdown formats.latex
formats.html report"""


def modules(package):
    """Each file's dotted name within the package, and its syntax tree."""
    for path in sorted((SOURCE / package).rglob("*.py")):
        name = ".".join(path.relative_to(SOURCE / package).with_suffix("").parts)
        yield name, ast.parse(path.read_bytes())


def imports(package, name, tree):
    """The full name of everything imported when the code runs, whether relatively or not."""
    parent = f"{package}.{name}".rpartition(".")[0]
    run = [n for n in tree.body if getattr(getattr(n, "test", None), "id", "") != "TYPE_CHECKING"]
    for node in ast.walk(ast.Module(run, [])):
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), parent)
            yield from (f"{source}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_run_one_way():
    order = [*ORDER.split(), *(f"evaluation.{name}" for name in EVALUATION.split())]
    found = {name: tree for name, tree in modules("fourfold") if not name.startswith("recipes.")}
    assert {name for name, tree in found.items() if len(tree.body) > 1} == set(order)
    for name, tree in found.items():
        below = order[: order.index(name)] if name in order else []
        for imported in imports("fourfold", name, tree):
            if (name, imported) == ("stored", "fourfold.pickles.upgraded"):
                continue  # only while a pickle is being opened, when all of the package is loaded
            if (name, imported) == ("__init__", "fourfold.evaluation.report"):
                continue  # only on first use
            if imported.split(".")[0] == "fourfold" and imported != "fourfold.__version__":
                assert any(f"{imported}.".startswith(f"fourfold.{m}.") for m in below), name


def test_recipes_use_only_the_public_names_of_the_core():
    """The order above leaves the recipes out, so nothing in the core can import them."""
    public = {f"fourfold.{name}" for name in fourfold.__all__}
    for name, tree in modules("fourfold/recipes"):
        for imported in imports("fourfold.recipes", name, tree):
            if imported.split(".")[0] == "fourfold" and imported not in public:
                assert imported.startswith("fourfold.recipes."), f"{name} imports {imported}"


def test_no_module_reaches_into_private_names():
    for name, tree in modules("fourfold"):
        imported = [found.rpartition(".")[2] for found in imports("fourfold", name, tree)]
        nodes = list(ast.walk(tree))
        read = [n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Load)]
        on_self = {
            n.attr
            for n in nodes
            if getattr(getattr(n, "value", 0), "id", "") == "self" and isinstance(n, ast.Attribute)
        }
        defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        used = {*imported, *(node.attr for node in read)} - on_self - defined - {"_asdict"}
        assert not [x for x in used if x.startswith("_") and not x.endswith("__")], name


def test_the_checker_knows_nothing_of_metrics():
    names = [found for module in modules("numcheck") for found in imports("numcheck", *module)]
    assert names
    assert not [name for name in names if "fourfold" in name]
