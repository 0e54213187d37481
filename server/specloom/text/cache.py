"""The user's cache folder. Every check asks for it, so it does without platformdirs, which is dear to import."""

import os
import sys
from hashlib import sha256

from specloom.text import paths


def cache_home() -> str:
    chosen = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(chosen):
        usual = {"win32": os.environ.get("LOCALAPPDATA") or "~/AppData/Local", "darwin": "~/Library/Caches"}
        chosen = os.path.expanduser(usual.get(sys.platform, "~/.cache"))
    return f"{paths.normal(chosen)}/specloom"


def digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()
