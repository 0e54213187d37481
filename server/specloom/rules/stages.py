"""When a plan's slips are worth mending. Conditions for `when=`."""

from specloom.model import Bundle, Intent, Stage

_FEWEST_FILES = 4
_BUILT_SHARE = 0.7


def is_unfinished(bundle: Bundle) -> bool:
    return bundle.stage is not Stage.DONE


def order_matters(bundle: Bundle) -> bool:
    return bundle.conventions.tasks_are_ordered and is_unfinished(bundle)


def is_unbuilt(bundle: Bundle) -> bool:
    """No box is ticked, and the files that the tasks create are not there. Once work starts, the code leads."""
    if bundle.stage is not Stage.DRAFTING:
        return False
    made = {each.written: each.exists for each in bundle.path_mentions if each.intent is Intent.CREATE}
    return sum(made.values()) < max(_FEWEST_FILES, _BUILT_SHARE * len(made))
