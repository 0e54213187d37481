"""What the name in an import says by itself."""

import re

from specloom.code.facts import Origin
from specloom.code.resolvers.layout import Target
from specloom.text import regex

_BUILT_IN = (
    "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain "
    "events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl "
    "stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib bun node"
)
STANDARD = frozenset(_BUILT_IN.split())
_PACKAGE = regex(r"((?:@[\w.-]+/)?\w[\w.-]*+)(?:@[^/]*)?(/.*)?")
_SCHEME = regex(r"([a-z][\w-]*):(.*)", re.DOTALL)
_VERSIONED = regex(r"/((?:@[\w.-]+/)?\w[\w.-]*+)@")
_ASSET = regex(
    r"\.(?:css|s[ac]ss|less|styl|pcss|svg|png|jpe?g|gif|webp|avif|ico|bmp|woff2?|[ot]tf|eot|mp[34]|wav|ogg|webm|mov"
    r"|pdf|txt|mdx?|html|csv|xml|ya?ml|toml|json[5c]?|wasm|node|glsl|wgsl|glb|gltf|graphql|gql|sql)$",
    re.IGNORECASE,
)
# Modules that a framework or a bundler's plugin makes up.
_VIRTUAL = regex(
    r"\$(?:app|env|service-worker)(?=/|$)|#(?:app|imports|build|components)(?=/|$)|~(?:icons|[\w-]*pages)(?=/|$)"
    r"|@(?:theme|theme-original|generated)(?=/)"
)


def without_options(written: str) -> str:
    """Drops a bundler's `loader!` and `?query`."""
    return written.rpartition("!")[2].partition("?")[0]


def is_relative(module: str) -> bool:
    return module.startswith(("./", "../")) or module in (".", "..")


def is_asset(module: str) -> bool:
    return _ASSET.search(module) is not None


def split_package(module: str) -> tuple[str, str]:
    """`@a/b/c` gives `@a/b` and `./c`. What is no package's name gives nothing for it."""
    match = _PACKAGE.fullmatch(module)
    return (match[1], f".{match[2] or ''}") if match else ("", module)


def virtual(module: str) -> Target | None:
    match = _VIRTUAL.match(module)
    return (Origin.THIRD_PARTY, match[0]) if match else None


def by_scheme(module: str) -> Target | None:
    """`node:fs`, `npm:pg@8`, a URL, or a framework's own, such as `astro:content`."""
    match = _SCHEME.match(module)
    if match is None:
        return None
    scheme, rest = match.groups()
    if scheme in ("node", "bun"):
        return Origin.STANDARD, rest.partition("/")[0]
    if scheme in ("npm", "jsr"):
        return Origin.THIRD_PARTY, split_package(rest.lstrip("/"))[0] or rest
    if rest.startswith("//"):
        versioned = _VERSIONED.search(rest)
        return Origin.THIRD_PARTY, versioned[1] if versioned else rest[2:].partition("/")[0]
    return Origin.THIRD_PARTY, scheme
