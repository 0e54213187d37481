"""What an enricher provides."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from specloom import enrich
from specloom.model.bundle import Bundle
from specloom.model.project import Project


@dataclass(frozen=True)
class Enricher:
    name: str  # Stands for the rules that it feeds when it fails.
    order: int
    run: Callable[[Bundle, Project], None]


@cache
def all_enrichers() -> list[Enricher]:
    modules = [import_module(f"{enrich.__name__}.{each.name}") for each in pkgutil.iter_modules(enrich.__path__)]
    found: list[Enricher] = [module.ENRICHER for module in modules if hasattr(module, "ENRICHER")]
    return sorted(found, key=lambda enricher: (enricher.order, enricher.name))
