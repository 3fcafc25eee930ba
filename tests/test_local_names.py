"""A folder's sources are compiled as one unit, where a file-local function could silently take the
calls that another file means for its namesake. And the linker silently gives two types of one name
the same inline members. The compiler reports only the other clashes."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
FOLDERS = "core config parser functions storage planner executor server tests".split()
LOCAL_PART = re.compile(r"^namespace \{\n.*?^\}  // namespace$", re.DOTALL | re.MULTILINE)
FUNCTION = re.compile(r"^(?!static_assert)\w[^=(\n]*?\s([a-z_0-9]+)\(", re.MULTILINE)


def local_functions(source):
    return set(FUNCTION.findall("\n".join(LOCAL_PART.findall(source))))


def find_clashes(sources, declared):
    """The names that are local to one source, while another calls a function that is named so."""
    clashes = set()
    for source in sources:
        own = local_functions(source)
        for other in sources:
            if other is not source:
                called = set(re.findall(r"(?<![\w.>:])(\w+)\(", other))
                clashes |= own & (local_functions(other) | (called & declared))
    return clashes


def shared_types(source):
    """The qualified names of the types that it defines, but for nested and file-local ones."""
    namespaces = []
    for line in LOCAL_PART.sub("", source).splitlines():
        if opened := re.fullmatch(r"namespace ([\w:]+) \{", line):
            namespaces.append(opened[1])
        elif line.startswith("}  // namespace"):
            namespaces.pop()
        elif defined := re.match(r"(?:class|struct|enum class) (\w+)( final)?( : .*)? \{", line):
            yield "::".join([*namespaces, defined[1]])


def find_twice_defined(sources):
    counts = Counter(name for source in sources for name in shared_types(source))
    return {name for name, count in counts.items() if count > 1}


def test_no_two_types_have_one_name():
    paths = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*")]
    assert not find_twice_defined(p.read_text() for p in paths if p.suffix in (".h", ".cpp"))


def test_types_clash_only_in_one_namespace():
    source = "namespace a {\nclass Pair {\n};\n}  // namespace a\n"
    assert find_twice_defined([source, source.replace("class", "struct")]) == {"a::Pair"}
    assert find_twice_defined([source, source.replace(" a", " b")]) == set()


def test_no_local_function_has_a_namesake_in_its_unit():
    paths = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*")]
    headers = "\n".join(path.read_text() for path in paths if path.suffix == ".h")
    declared = set(FUNCTION.findall(headers))
    for folder in {path.parent for path in paths}:
        sources = [path.read_text() for path in folder.glob("*.cpp")]
        assert not find_clashes(sources, declared), folder


def test_both_kinds_of_clash_are_found():
    local = "namespace {\nint half(int n) {\n}\n}  // namespace\n"
    assert find_clashes([local, local.replace("int", "double")], set()) == {"half"}
    assert find_clashes([local, "auto x = half(1.5);"], {"half"}) == {"half"}
    assert find_clashes([local, "auto x = y.half(1.5);"], {"half"}) == set()
