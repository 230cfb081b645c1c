"""A service's load given in people, and the open conversations that follow."""

from planner.formulas.line_group import line_group
from planner.sheet import (
    Input,
    Line,
    Section,
    Severity,
    Topic,
    any_of,
    ceil,
    constant,
    equal,
    estimate,
    is_known,
    known_or,
    negate,
)
from planner.sheet import units as u

PEOPLE = u.count_of("people")
_UNMEASURED = estimate("A planning guess. Take your own from a pilot, or import a request trace")


@line_group
class Audience:
    people: Input
    busy_share: Input
    conversation_time: Input
    conversations: Line
    """Those that the service is sized for, however they were given."""


def audience(s: Section, entered: Input) -> Audience:
    """`entered` gives the conversations directly, and stands until the people are entered."""
    own = s.under("Load in people", Topic.FLEET)
    people = own.input(
        "people", "People served", PEOPLE, None,
        "Everyone who may use the service. Once entered, it takes the place of Open conversations.",
        minimum=1, maximum=1e9,
    )
    share = own.input(
        "busy_hour_share", "People who use it in the busiest hour", u.FRACTION, 0.2,
        "The share of them who start a conversation in that hour. It counts only where People served is entered.",
        positive=True, maximum=1, source=_UNMEASURED,
    )
    length = own.input(
        "conversation_time", "Length of a conversation", u.MINUTE, 15,
        "From its first question to its last answer. It counts only where People served is entered.",
        positive=True, maximum=60, source=_UNMEASURED,
    )
    conversations = s.line(
        "peak_conversations", "Open conversations to size for", entered.unit,
        known_or(ceil(people * share * length / constant(1, u.HOUR)), entered),
        "The conversations that start in the busiest hour, times the part of the hour that each lasts (Little's law). "
        "With no people entered, it is Open conversations.",
        settable=False,
    )
    s.under("Traffic", Topic.KV_CACHE).check(
        "load_given_once", "The load is given in people or in conversations, not both",
        any_of(negate(is_known(people)), equal(entered, entered.default), equal(entered, conversations)),
        "The service is sized for {0}, which makes {1}, and not for the {2} entered.",
        people, conversations, entered, severity=Severity.WARNING, fix=people, advice="Clear one of the two.",
    )
    return Audience(people, share, length, conversations)
