"""Reading choices that an earlier release stored → today's."""

from collections.abc import Mapping
from typing import Any

# Up to format 2 fsviz only warned of these, so saying nothing meant that the data stayed as read.
_UNSAID = {
    "leave_out": (),
    "keep_excluded": True,
    "keep_mixed": True,
    "keep_outside": True,
    "join_by_order": True,
}


def upgraded_choices(choices: Mapping[str, Any], version: int) -> dict[str, Any]:
    """`version` is that of the study file, settings file or record that held them."""
    upgraded = dict(choices)
    if version > 2:
        return upgraded
    # The first release read Eigenvector's DataSet as a plain struct: “set.data”, “known.data 2”.
    for name in ("sheet", "target", "groups"):
        given = upgraded.get(name)
        if isinstance(given, str):
            upgraded[name] = given.replace(".data ", " ").removesuffix(".data")
    return upgraded | {name: said for name, said in _UNSAID.items() if upgraded.get(name) is None}
