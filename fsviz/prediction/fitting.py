"""Training rows, as the settings have a model see them."""

from collections.abc import Callable
from dataclasses import replace

from fsviz.data import Dataset, Floats, Scaling
from fsviz.design.design import Design, codes
from fsviz.design.splits import inner_folds
from fsviz.design.streams import Stream, generator
from fsviz.models.blend import Blend, Tables
from fsviz.models.declaration import Fold, Learner
from fsviz.models.kernels import Labels
from fsviz.models.power import Power
from fsviz.models.scaling import Scaler
from fsviz.models.tuned import AUTO
from fsviz.planning.settings import Settings

INNER_FOLDS = 5


def uses_pls(learner: Learner, design: Design) -> bool:
    return learner.latent or (learner.name == AUTO.name and design.quantity)


def fold_of(
    train: Floats, design: Design, settings: Settings, learner: Learner, run: int
) -> tuple[Fold, Scaler]:
    """`design` is that of the training rows. The classes that are present get codes from 0."""
    latent = uses_pls(learner, design)
    scaler = Scaler.of(train, (latent and settings.scaling) or "unit")
    rng = generator(settings.seed, Stream.MODEL, run)
    seed, tuned = int(rng.integers(2**31)), latent and settings.component_choice == "tuned"
    y = design.y if design.quantity else codes(design.y)
    inner = inner_folds(design, INNER_FOLDS, rng) if tuned else None
    return Fold(scaler(train), y, seed, settings.components, inner, design.specimen), scaler


def blend_of(
    tables: Tables, design: Design, data: Dataset, settings: Settings, powers: tuple[Power, ...]
) -> Blend:
    """Features without an axis may have units of their own, so they are always standardised."""
    scalings: tuple[Scaling, ...] = ("unit",) if data.features.axis is None else ("none", "unit")
    labels = Labels.of(design.y, design.specimen)
    return Blend.of(tables, labels, scalings, powers, settings.linear)


def power_of(powers: tuple[Power, ...], blend: Callable[[], Blend]) -> Power | None:
    """The blend chooses, and is fitted only if there is a choice."""
    return blend().power if powers[1:] else next(iter(powers), None)


def with_power(fold: Fold, power: Power | None) -> Fold:
    return replace(fold, y=power(fold.y)) if power else fold
