"""The stemmer is compiled on some Pythons and not on others, and findings must not depend on which."""

import json
import subprocess
import sys
from pathlib import Path

from specloom.matching.stop_words import STOP_WORDS
from specloom.matching.terms import terms

MANUAL = Path(__file__).parents[2] / "docs/rules.md"
IN_THREADS_WITH_NOTHING_COMPILED = """
import json, sys
from concurrent.futures import ThreadPoolExecutor
sys.modules["Stemmer"] = None
sys.setswitchinterval(1e-4)
from specloom.matching.terms import terms
print(json.dumps(list(ThreadPoolExecutor(4).map(terms, *zip(*json.load(sys.stdin))))))
"""


def test_the_stems_are_those_that_the_scores_were_tuned_on():
    assert terms("locking internal intervals") == ("lock", "internal", "interval")
    assert terms("bloqueando contas", "portuguese") == ("bloqu", "cont")


def test_pure_python_gives_the_same_stems_and_threads_do_not_mix_them_up():
    lines = [*MANUAL.read_text(encoding="utf-8").splitlines(), "configurações inválidas, contraseñas añadidas"]
    asked = [(line, language) for line in lines for language in STOP_WORDS]
    command = [sys.executable, "-c", IN_THREADS_WITH_NOTHING_COMPILED]
    done = subprocess.run(command, input=json.dumps(asked), capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == [list(terms(*each)) for each in asked]
