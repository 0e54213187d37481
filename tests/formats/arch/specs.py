"""A small spec to vary, and helpers that say what was read from one."""

from specloom.boundaries.document import read_architecture
from specloom.markdown.outline import Outline
from specloom.text.source import Source

SPEC = "docs/arch/shop.arch.md"
ARROWS = "```mermaid\nflowchart TD\n  W[shop/web] --> R[shop/rules]\n  S[shop/store] --> R\n```"


def spec(direction=ARROWS, more="", status="Approved", interface="Rows", store="Persistence"):
    return f"""# Shop
Status: {status}

### 4.2 Component Boundaries
| Component | Responsibility | Public Interface |
|---|---|---|
| `shop/web` | Routes and forms | HTTP |
| `shop/rules` | Prices | Plain values |
| `shop/store` | {store} | {interface} |

### 6.2 Dependency Direction
{direction}

{more}
"""


def shop(project, text=None, **files):
    """A Python project that conforms. Each keyword, such as `rules__price`, adds a module."""
    project.put(SPEC, text or spec())
    for name in ("", "web/", "rules/", "store/"):
        project.put(f"src/shop/{name}__init__.py", "")
    for name, code in files.items():
        project.put(f"src/shop/{name.replace('__', '/', 1)}.py", code)
    return project


def read(text, name="a.arch.md"):
    return read_architecture(Outline(Source(f"/p/{name}", text)))


def short(names):
    return ",".join(name.rstrip("/").rpartition("/")[2] for name in names)


def arrows(architecture):
    return sorted({f"{short([a.source])}>{short([a.target])}" for a in architecture.arrows})


def bans(architecture):
    """Such as `rules!web,store`. `*` is everyone or every component, `ext` third-party code, `-` the exceptions."""

    def show(rule):
        who = (short(rule.subjects) or "*") + (f"-{short(rule.exempt)}" if rule.exempt else "")
        what = short([*rule.targets, *["*"] * rule.all_internal, *["ext"] * rule.all_third_party])
        spared = short([*rule.allowed, *["types"] * rule.spares_types])
        return f"{who}!{what or 'siblings'}" + (f"-{spared}" if spared else "") + "?" * (not rule.firm)

    return [show(rule) for rule in architecture.prohibitions]
