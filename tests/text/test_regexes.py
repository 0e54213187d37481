import pkgutil
import re
from importlib import import_module

import pytest

import specloom
from specloom.text import regex


def test_a_pattern_is_compiled_only_when_it_is_used():
    broken = regex("(unclosed")
    assert broken.pattern == "(unclosed"
    with pytest.raises(re.error):
        broken.search("text")


def test_it_keeps_its_flags():
    assert regex(r"(?P<word>must)", re.IGNORECASE).search("It MUST")["word"] == "MUST"


def test_every_pattern_that_a_module_declares_compiles():
    names = [each.name for each in pkgutil.walk_packages(specloom.__path__, "specloom.")]
    modules = [import_module(name) for name in names if not name.endswith("__main__")]
    declared = [each for module in modules for each in vars(module).values() if isinstance(each, type(regex("")))]
    assert len([each.groups for each in declared]) > 500
