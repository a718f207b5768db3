"""Qt's properties are set with their setters, never as keywords of a constructor.

PySide finds the setter by changing the first letter to a capital in the user's locale. In Turkish
the capital of i is not I, so `QTimer(interval=5)` fails there.
"""

import ast
import re
from pathlib import Path

import pytest

import estimgui

QT_CLASS = re.compile(r"(\w+\.)*Q[A-Z]\w+")


def qt_keywords(sources):
    """Each keyword that reaches a constructor of Qt's, directly or through a subclass."""
    trees = {name: ast.parse(source) for name, source in sources.items()}
    classes = {
        node.name: node
        for tree in trees.values()
        for node in ast.walk(tree)
        if isinstance(node, ast.ClassDef)
    }

    def inherits_constructor(node):
        return any(has_qt_constructor(ast.unparse(base)) for base in node.bases)

    def has_qt_constructor(name):
        if name not in classes:
            return QT_CLASS.fullmatch(name)
        methods = [getattr(each, "name", "") for each in classes[name].body]
        return "__init__" not in methods and inherits_constructor(classes[name])

    def visit(node, owner):
        if isinstance(node, ast.Call) and node.keywords:
            called = ast.unparse(node.func)
            if (
                inherits_constructor(owner)
                if called == "super().__init__"
                else has_qt_constructor(called.removesuffix(".__init__"))
            ):
                yield ast.unparse(node)
        for child in ast.iter_child_nodes(node):
            yield from visit(child, node if isinstance(node, ast.ClassDef) else owner)

    return [f"{name}: {call}" for name, tree in trees.items() for call in visit(tree, None)]


def test_no_constructor_of_qt_is_given_a_keyword():
    paths = Path(estimgui.__file__).parent.rglob("*.py")
    sources = {path: path.read_text(encoding="utf-8") for path in paths}
    assert not qt_keywords({path: text for path, text in sources.items() if "PySide6" in text})


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("QTimer(self, interval=5)", True),
        ("QtWidgets.QLabel(**options)", True),
        ("class A(QLabel): pass\nA(indent=2)", True),
        ("class A(QLabel):\n def __init__(self): super().__init__(indent=2)", True),
        ("class A(QLabel):\n def __init__(self, bold): pass\nA(bold=True)", False),
        ("QTimer(self).setInterval(5)", False),
    ],
)
def test_the_search_finds_each_way_to_give_one(source, found):
    assert bool(qt_keywords({"source": source})) is found
