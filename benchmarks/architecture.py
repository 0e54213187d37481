"""What a keystroke costs in a project with an architecture spec, against reading that project for the first time.

python -m benchmarks.architecture [FILES]
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from specloom.text import paths
from specloom.text.source import Source
from specloom.workspace.workspace import Workspace

LAYERS = [f"layer{number}" for number in range(10)]
SPEC = "docs/arch/app.arch.md"
KEYSTROKES = (
    ("Keystroke within a statement", "app/layer0/m0.py", "x"),
    ("New line in a source file", "app/layer0/m0.py", "\n"),
    ("Keystroke in the spec", SPEC, "x"),
)


def write_project(root, files):
    rows = "\n".join(f"| `app/{layer}` | Work | None |" for layer in LAYERS)
    spec = (
        f"## Components\n| Component | Responsibility | Public Interface |\n|-|-|-|\n{rows}\n"
        f"## Dependency Direction\n{' → '.join(LAYERS)}\n\n`layer9` has no external imports.\n"
    )
    texts = {SPEC: spec, "app/__init__.py": ""}
    body = "".join(f"\n\ndef step{n}(value):\n    # Adds.\n    return value + {n}\n" for n in range(30))
    for number in range(files):
        own = number % len(LAYERS)
        below = "".join(f"from app.{layer} import m{number + 1}\n" * 4 for layer in LAYERS[own + 1 : own + 2])
        texts[f"app/{LAYERS[own]}/m{number}.py"] = f"import json\nimport os\n{below}{body}"
    for name, text in texts.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def seconds(action):
    start = time.process_time()
    action()
    return time.process_time() - start


def keystroke(workspace, path, key):
    text = Path(path).read_text(encoding="utf-8")

    def type_more(count):
        workspace.set_buffer(Source(path, f"{text}\n{key * count}"))
        workspace.check_open_files()

    return statistics.median(seconds(lambda count=count: type_more(count)) for count in range(1, 22))


def main(files=2000):
    with tempfile.TemporaryDirectory() as folder:
        root = paths.normal(folder)
        write_project(Path(root), int(files))
        workspace = Workspace([root])
        workspace.discover()
        first = seconds(workspace.settle)
        print(f"First check of {files} files: {first:.2f} s")
        for label, name, key in KEYSTROKES:
            cost = keystroke(workspace, f"{root}/{name}", key)
            print(f"{label}: {cost * 1000:.0f} ms, 1/{first / cost:.0f} of the first check")


if __name__ == "__main__":
    main(*sys.argv[1:])
