"""Fuzzes the readers and rules with atheris: `python -m benchmarks.fuzz SEEDS -max_total_time=300`.

An input is one byte that picks a file of `examples/`, and then that file's new text. SEEDS is a scratch folder.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["specloom"]):
    from specloom.formats import all_rules
    from specloom.text import paths
    from specloom.text.source import Source
    from specloom.workspace.workspace import Workspace

    ROOT = Path(tempfile.mkdtemp(), "examples")
    shutil.copytree(Path(__file__).parents[1] / "examples", ROOT)
    all_rules()
    WORKSPACE = Workspace([paths.normal(ROOT)])
    WORKSPACE.discover()
    WORKSPACE.settle()

FILES = [each for each in sorted(ROOT.rglob("*.md")) if WORKSPACE.location_of(paths.normal(each))]
SLOW_SECONDS = 3


def check_one(data: bytes) -> None:
    if not data:
        return
    source = Source(paths.normal(FILES[data[0] % len(FILES)]), data[1:].decode(errors="ignore"))
    WORKSPACE.set_buffer(source)
    if location := WORKSPACE.location_of(source.path):
        analysis = WORKSPACE.analysis(location)
        assert not [each for each in analysis.not_checked if each.reason.startswith("specloom failed")]
        for finding in analysis.findings:
            finding.fixes()
            if finding.span.path == source.path:
                assert finding.span.start <= finding.span.end, finding
                assert finding.span.end_column <= len(source.lines[finding.span.end_line]), finding
    WORKSPACE.close_buffer(source.path)


def main() -> None:
    seeds = Path(sys.argv[1])
    seeds.mkdir(parents=True, exist_ok=True)
    for number, file in enumerate(FILES):
        (seeds / f"example-{number}").write_bytes(bytes([number]) + file.read_bytes())
    atheris.Setup([*sys.argv, f"-timeout={SLOW_SECONDS}", f"-artifact_prefix={seeds.resolve()}-"], check_one)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
