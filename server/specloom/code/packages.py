"""Compares the name of a package, as a manifest or a document writes it, with what code imports."""

import re
from functools import lru_cache

from specloom.text import regex

# Python distributions whose module has another name.
_MODULES = {
    "attrs": "attr",
    "beautifulsoup4": "bs4",
    "djangorestframework": "rest_framework",
    "grpcio": "grpc",
    "mysqlclient": "MySQLdb",
    "opencv-python": "cv2",
    "pillow": "PIL",
    "protobuf": "google.protobuf",
    "pycryptodome": "Crypto",
    "scikit-image": "skimage",
    "scikit-learn": "sklearn",
}
_DECORATION = regex(r"^(?:python-|py-?)|-(?:py|python|binary)$")


@lru_cache(maxsize=8192)
def name_parts(name: str) -> tuple[str, ...]:
    """The lower-case words of a package or module name."""
    return tuple(re.findall(r"[a-z0-9]+", name.lower()))


def provides(package: str, module: str) -> bool:
    """Whether an import of `module` uses `package`: `PyYAML` provides `yaml`, and `lodash` provides `lodash/fp`."""
    wanted = normal_name(module)
    return any(
        wanted == name or (wanted.startswith(name) and wanted[len(name)] in "./:") for name in _spellings(package)
    )


def normal_name(name: str) -> str:
    return name.lower().replace("_", "-")


@lru_cache(maxsize=4096)
def _spellings(package: str) -> frozenset[str]:
    name = normal_name(package)
    group, _, artifact = name.partition(":")
    if artifact:
        # A Java package is usually its Maven group, with the artifact's name in it or after it.
        return frozenset({group})
    return frozenset(
        {name, normal_name(_MODULES.get(name, name)), _DECORATION.sub("", name), name.replace("-", ".")}
    ) - {""}
