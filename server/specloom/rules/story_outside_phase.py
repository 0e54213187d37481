import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from specloom.model import Bundle, Citation, Fix, Item, Kind, Pass, Related, Report, Severity
from specloom.read.phases import Phase, names_in, phase_at, phases_of
from specloom.rules.registry import rule
from specloom.rules.stages import is_unbuilt
from specloom.text import Edit, abridged, listing, paths


@rule("story-outside-phase", Pass.INCONSISTENCY, Severity.MEDIUM, when=is_unbuilt, lapses=True)
def story_outside_phase(bundle: Bundle) -> Iterator[Report]:
    """Several tasks in one story's phase are tagged with another story, which has a phase of its own.

    A phase for a lone part such as "User Story 2D" is reported too, where the spec has no such part and story 2 has
    its own phase.

    ## Why it matters
    Either the tag or the place is wrong. A story is delivered when its phase is, so these tasks are missed or counted
    for the wrong one.

    ## Fix
    Correct the tags, or move the tasks to their story's phase.
    """
    phases = [each for each in phases_of(bundle) if any(name.startswith("US") for name in each.names)]
    yield from _invented_parts(phases, bundle)
    tags: dict[Item, list[Citation]] = defaultdict(list)
    for each in bundle.citations if len(phases) > 1 else ():
        if each.kind is Kind.STORY and each.source and each.source.kind is Kind.TASK and _is_tag(each, bundle):
            tags[each.source].append(each)
    strays: dict[tuple[Phase, Phase], dict[Item, Citation]] = defaultdict(dict)
    for task, own in tags.items():
        names, phase = names_in(" ".join(each.id for each in own)), phase_at(phases, task)
        if phase and names.isdisjoint(phase.names) and (home := next((p for p in phases if names & p.names), None)):
            strays[phase, home][task] = own[0]
    for (phase, home), found in strays.items():
        first, *others = found.values()
        if not others:  # One task is put beside related work on purpose.
            continue
        stories = sorted(name for name in phase.names if name.startswith("US"))
        is_defined = any(each.id == stories[0] for each in bundle.of_kind(Kind.STORY))
        retag = Fix.of(f"Tag them {stories[0]}", *(Edit(each.span, stories[0]) for each in found.values()))
        yield Report(
            first.span,
            f"{abridged(task.id for task in found)} are tagged {first.id}, in the phase of {listing(stories)}",
            f"Correct the tag, or move the work to {home.label}",
            [retag] if len(stories) == 1 and is_defined else (),
            [
                Related(home.span, f"{first.id} has this phase"),
                *(Related(each.span, "This has the tag too") for each in others),
            ],
            cause=("story-outside-phase", phase.span),
        )


def _invented_parts(phases: Sequence[Phase], bundle: Bundle) -> Iterator[Report]:
    headed = {each.span[:2]: each for each in phases}
    named: dict[Item, list[Citation]] = defaultdict(list)
    for each in bundle.citations if len(phases) > 1 else ():
        if each.kind is Kind.STORY and each.target and each.span[:2] in headed:
            named[each.target].append(each)
    for story, citations in named.items():
        parts = [each for each in citations if each.id[-1].isalpha() and not story.id[-1].isalpha()]
        # `b` goes on from the story's own phase.
        if len(parts) == 1 and len(citations) > 1 and parts[0].id[-1] > "b":
            own = next(headed[each.span[:2]] for each in citations if each is not parts[0])
            phase = headed[parts[0].span[:2]]
            yield Report(
                parts[0].span,
                f"{phase.label} is for {parts[0].id}, which {paths.name(story.span.path)} does not have",
                "Name the story that it serves, or add one",
                related=[Related(own.span, f"{story.label} has this phase")],
                explains=[("story-outside-phase", phase.span)],
            )


def _is_tag(citation: Citation, bundle: Bundle) -> bool:
    """In the brackets that open a task, as in `[P] [US1, US2]`."""
    outline = bundle.outline(citation.span.path)
    if not outline or not citation.source or citation.span.line != citation.source.span.line:
        return False
    between = outline.lines[citation.span.line][citation.source.span.end_column : citation.span.column]
    return bool(re.fullmatch(r"[ *]*(?:\[[^\]]*\] ?)*\[[^\]]*", between))
