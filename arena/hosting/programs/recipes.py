"""How a program is built and run: as its manifest says, or as is usual in its language."""

import re
from pathlib import Path, PurePosixPath

import msgspec
from msgspec import Struct

from arena.entrants.programs import MANIFEST, language_of
from arena.entrants.submission import Files
from arena.errors import InputError, unknown
from arena.hosting.faults import FaultError
from arena.inputs.files import read_document

BINARY = "arena-program"
CLASSES = "arena-classes"
MOST_CHARACTERS = 16_384
"""Of a command in a manifest."""

_ES_MODULE = re.compile(rb"^(?:\xef\xbb\xbf)?(?:import\s*[\w{*'\"]|export\s)", re.MULTILINE)
_JAVA_TEXT = re.compile(
    r'//.*|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:.*?)(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'\\?.\''
)
_JAVA_PARTS = re.compile(
    r"[{}]|\bvoid\s+main\s*\(|\bpublic\b|\b(?:class|enum|record|interface)\s+([\w$]{1,200})"
)


class Recipe(Struct, frozen=True):
    """The commands, each a list of words. They start in a folder with the submission's files."""

    run: list[str]
    build: list[str] = []
    needs: list[str] = []
    """Further commands that the build calls."""
    copies: Files = {}
    """Files to add first, where a language prescribes a file's name."""


def recipe_for(main: str, folder: Path) -> Recipe:
    """Give the recipe for an unpacked submission. What is wrong with it is a `FaultError`."""
    # An upload names its own main file, so that name may be anything.
    names = sorted(path.name for path in folder.iterdir() if path.is_file())
    if main not in names:
        raise FaultError("crash", f"the submission holds no {main}")
    language = language_of(main)
    # A name such as -o.c must not be read as an option.
    sources = [f"./{name}" for name in names if language_of(name) == language]
    match language:
        case "C":
            return _native(["cc", "-O2", "-pthread", *sources, "-lm"])
        case "C++":
            return _native(["c++", "-O2", "-std=gnu++20", "-pthread", *sources])
        case "Rust":
            options = ["-O", "--edition=2021", "--crate-name=agent", "-Cstrip=debuginfo"]
            return _native(["rustc", *options, f"./{main}"], "cc")
        case "Java":
            return _java(folder / main)
        case "JavaScript":
            return _javascript(folder / main)
    return _manifest(folder / main)


def _native(compiler: list[str], *needs: str) -> Recipe:
    return Recipe([f"./{BINARY}"], [*compiler, "-o", BINARY], list(needs))


def _javascript(main: Path) -> Recipe:
    """Before version 22, Node takes `import` only in a file that is declared to be a module."""
    source = main.read_bytes()
    declared = main.suffix.lower() != ".js" or main.with_name("package.json").exists()
    if declared or not _ES_MODULE.search(source):
        return Recipe(["node", f"./{main.name}"])
    name = f"{main.stem}.mjs"
    return Recipe(["node", f"./{name}"], copies={name: source})


def _java(main: Path) -> Recipe:
    """Java wants a public class in a file of its name, but handing in often renames a file."""
    source = main.read_bytes().removeprefix(b"\xef\xbb\xbf")
    code = _JAVA_TEXT.sub(" ", source.decode(errors="replace"))
    public, starting = _java_classes(code)
    name = f"{public}.java" if public else main.name
    starting = starting or PurePosixPath(name).stem
    if package := re.match(r"\s*package\s+([\w.]+)\s*;", code):
        starting = f"{package[1]}.{starting}"
    build = ["javac", "-encoding", "UTF-8", "-proc:none", "-cp", ".", "-d", CLASSES, f"./{name}"]
    return Recipe(["java", "-cp", CLASSES, starting], build, copies={name: source})


def _java_classes(code: str) -> tuple[str | None, str | None]:
    """Give the public class of a file, and the one with `main`. Nested classes do not count."""
    depth, is_public = 0, False
    current = public = starting = None
    for part in _JAVA_PARTS.finditer(code):
        if part[0] in "{}":
            depth, is_public = depth + (1 if part[0] == "{" else -1), False
        elif part[0] == "public":
            is_public = True
        elif part[1] and depth == 0:
            current = part[1]
            if is_public:
                public = current
        elif not part[1] and depth == 1 and (starting is None or current == public):
            starting = current
    return public, starting


def _manifest(path: Path) -> Recipe:
    try:
        table = read_document(path)
    except InputError as error:
        raise FaultError("crash", str(error).replace(str(path), path.name)) from None
    commands = {}
    for key, value in ({"run": None} | table).items():
        if key not in ("run", "build"):
            raise FaultError("crash", f"{MANIFEST}: {unknown('key', key, ('run', 'build'))}")
        try:
            commands[key] = words = msgspec.convert(value, list[str])
        except msgspec.ValidationError:
            words = [""]
        text = " ".join(words)
        if "\0" in text or len(text) > MOST_CHARACTERS:
            reason = f"must be text of at most {MOST_CHARACTERS:,} characters"
            raise FaultError("crash", f"{MANIFEST}: {key} {reason}")
        if words[:1] == [""] or (key == "run" and not words):
            example = '["./bot", "--fast"]' if key == "run" else '["cc", "bot.c", "-o", "bot"]'
            reason = f"must be a list of words, as in {key} = {example}"
            raise FaultError("crash", f"{MANIFEST}: {key} {reason}")
    return Recipe(commands["run"], commands.get("build", []))
