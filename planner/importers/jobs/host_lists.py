"""Slurm's host lists, such as g[01-04,07],login1."""

import re
from itertools import product
from math import prod

from planner.errors import InputError
from planner.sheet.formatting import grouped

HOST_LIMIT = 200_000
_ITEM = re.compile(r"(?:[^\s,;&/+\[\]]|\[[^\[\]]*\])+")
_RANGE = re.compile(r"([0-9]{1,9})(?:[-–]([0-9]{1,9}))?")


def expand_hosts(text: str) -> frozenset[str]:
    """Names are in lower case, and without their domain."""
    tidy = text.lower().replace(" and ", ",")
    if len(tidy) > 100_000 or re.search(r"[\[\]]", _ITEM.sub("", tidy)):
        raise _not_a_list(text)
    hosts: set[str] = set()
    for item in _ITEM.findall(tidy):
        parts = re.split(r"\[([^\]]*)\]", re.sub(r"\.[a-z][a-z0-9.-]*$", "", item))
        if not re.fullmatch(r"\w[\w.-]*", "0".join(parts[::2])):
            raise _not_a_list(text)
        options = [_numbers(part, text) if position % 2 else [part] for position, part in enumerate(parts)]
        if len(hosts) + prod(map(len, options)) > HOST_LIMIT:
            raise _too_many()
        hosts.update(map("".join, product(*options)))
    if not hosts:
        raise _not_a_list(text)
    return frozenset(hosts)


def _numbers(ranges: str, text: str) -> list[str]:
    numbers: list[str] = []
    for part in re.split("[,;]", ranges.replace(" ", "")):
        match = _RANGE.fullmatch(part)
        if not match or (last := int(match[2] or match[1])) < int(match[1]):
            raise _not_a_list(text)
        if len(numbers) + last - int(match[1]) >= HOST_LIMIT:
            raise _too_many()
        numbers += [str(number).zfill(len(match[1])) for number in range(int(match[1]), last + 1)]
    return numbers


def _not_a_list(text: str) -> InputError:
    return InputError(f"{text[:40]!r} is not a host list, such as g[01-04].")


def _too_many() -> InputError:
    return InputError(f"a host list is over the limit of {grouped(HOST_LIMIT)} nodes.")
