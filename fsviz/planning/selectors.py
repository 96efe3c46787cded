"""The selectors of a study: the chosen ones, their ensembles, and any that a program supplies."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fsviz.data import InputError, listing
from fsviz.planning.settings import Settings
from fsviz.selectors.catalogue import SELECTORS
from fsviz.selectors.declaration import EVERY_SAMPLE, Selector
from fsviz.selectors.ensembles import bagged, consensus
from fsviz.target import Task


@dataclass(frozen=True, eq=False)
class Configured:
    """A selector with its options."""

    selector: Selector
    options: dict[str, Any]
    detail: str = ""
    own: bool = False  # a program supplied it

    @property
    def wording(self) -> str:
        """With the options that are not the usual ones."""
        details = [
            f"{option.label[0].lower()}{option.label[1:]}: {self.options[option.name]:g}"
            for option in self.selector.options
            if self.options.get(option.name, option.default) not in (option.default, EVERY_SAMPLE)
        ]
        inside = ", ".join(filter(None, [self.detail, *details]))
        return f"{self.selector.label} ({inside})" if inside else self.selector.label


def configured_selectors(
    settings: Settings, task: Task, custom: Sequence[Selector] = ()
) -> dict[str, Configured]:
    def plain(name: str) -> Configured:
        if task not in SELECTORS[name].tasks:
            raise InputError(f"{SELECTORS[name].label} needs classes, not a quantity.")
        return Configured(SELECTORS[name], settings.options_of(name))

    found = [plain(name) for name in settings.selectors or ()]
    found += [
        Configured(bagged(c.selector, settings.bags), c.options, f"{settings.bags} bags")
        for c in map(plain, settings.bagged)
    ]
    if members := [(c.selector, c.options) for c in map(plain, settings.consensus)]:
        found.append(
            Configured(
                consensus(members),
                {},
                f"the mean rank of {listing([plain(n).wording for n in settings.consensus], 99)}",
            )
        )
    found += [Configured(selector, {}, own=True) for selector in custom]
    by_name = {configured.selector.name: configured for configured in found}
    if not found:
        raise InputError("Choose at least one selector.")
    if len(by_name) < len(found):
        raise InputError("Two selectors have the same name. Give them as a dict of name: selector.")
    return by_name
