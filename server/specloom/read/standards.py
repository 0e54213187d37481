"""IDs of a published standard or a product: `NIST 800-53 SC-7`, `PCI DSS Requirement 1.2`, `Cloudflare R2`."""

from specloom.text import regex

STANDARD = regex(
    r"\b(?:NIST|PCI(?:[ -]?DSS)?|DSS|ISO(?:/IEC)?|IEC|IEEE|RFC|OWASP|M?ASVS|WCAG|HIPAA|GDPR|SOC ?2|FedRAMP|FISMA|FIPS"
    r"|CIS|CMMC|COBIT|MISRA|STIG|NERC|ETSI|BSI|AUTOSAR|DO-178[BC]?|800-(?:53|171)A?)(?![A-Za-z])"
)
_REACH = 120
_EDITION = r"(?:'s|[ :-]{0,2}(?:SP|[Rr]ev\.?|Level|A{1,3}\b|Moderate|High|Low|[vr]?\d[\d.:-]*+))*+"
_NOUN = r"(?i:(?:(?:security|privacy) )?controls?|requirements?|reqs?\.?|(?:success )?criteri(?:on|a))"
_OTHERS = r"(?:(?:[A-Z]{2}[ -])?\d[\d.]*+(?:\(\d+\))?(?: \([^()]{1,60}\))?(?:,? and |,? or |, ?|/| & |[–-]))*+"
# A colon or a bracket may open the feature's own citation, as in "GDPR (Requirement 1.2)".
_RIGHT_AFTER_NAME = regex(rf"{STANDARD.pattern}{_EDITION}[*`]*(?: {_NOUN})? [*`§]*{_OTHERS}$")
_RIGHT_BEFORE_NAME = regex(rf"[*`]* (?:of|in|from) (?:the )?{STANDARD.pattern}(?! [a-z]{{3}})")
_CATALOGUE = regex(r"\b(?:NIST|FedRAMP|FISMA|800-(?:53|171))[^.;]{0,60}$")
_CONTROL = regex(r"(?:AC|AT|AU|CA|CM|CP|IA|IR|MA|MP|PE|PL|PM|PS|PT|RA|SA|SC|SI|SR)-[1-9]\d?")
# No standard pads its numbers or has functional requirements, stories and tasks.
_COULD_BE_A_STANDARDS = regex(rf"{_CONTROL.pattern}|(?:SC|AC|REQ)[ -]?[1-9][\d.]*|[1-9][\d.]*")
_MAKER = regex(
    r"(?i:cloudflare|workers|wrangler|miniflare|deepseek|server 20\d\d|\bCF)[ -][*`]*(?:\w+(?: and |, |/| \+ ))*$"
)
_UNIT = regex(r" ?(?:[kKMGTm]i?(?:B|bps|W|Wh|Hz|V|Ah?)|ms|Hz|[kcm]m|kg|seconds|minutes|hours|%|°[CF])(?![\w-])")
_SHORT_ID = regex(r"(?<![A-Za-z\d])[RD]\d(?![A-Za-z\d])")
_GOODS = regex(r"[*`]*[ -](?i:buckets?|(?:object )?storage|databases?|bindings?|db|sqlite)\b")


def has_unit(line: str, end: int) -> bool:
    return bool(_UNIT.match(line[end : end + 16]))


def is_anothers(line: str, start: int, end: int) -> bool:
    """Whether the words around an ID plainly make it a standard's, the name of a product, or a quantity."""
    written, before = line[start:end], line[max(0, start - _REACH) : start]
    if len(written) == 2 and written[0] in "RD":
        return bool(_MAKER.search(before))
    if written[:1].isdigit() and has_unit(line, end):
        return True
    if not could_be_a_standards(written) or not STANDARD.search(line):
        return False
    return bool(
        _RIGHT_AFTER_NAME.search(before)
        or _RIGHT_BEFORE_NAME.match(line[end : end + _REACH])
        or (_CONTROL.fullmatch(written) and _CATALOGUE.search(before))
    )


def could_be_a_standards(written: str) -> bool:
    return bool(_COULD_BE_A_STANDARDS.fullmatch(written))


def product_names(text: str) -> set[str]:
    """The short IDs that a text uses as the name of a product somewhere."""
    return {
        match[0]
        for match in _SHORT_ID.finditer(text)
        if _MAKER.search(text[max(0, match.start() - 40) : match.start()])
        or _GOODS.match(text[match.end() : match.end() + 20])
    }
