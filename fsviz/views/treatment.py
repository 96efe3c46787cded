"""What was done to the values before anything was compared, in words."""

from fsviz.data import Dataset, counted, listing
from fsviz.planning.settings import Settings
from fsviz.preprocessing.peaks import unsteady
from fsviz.preprocessing.recipe import parsed
from fsviz.techniques import technique_of

DONE = {
    "despike": "cleared of cosmic spikes",
    "savgol": "smoothed",
    "background": "freed of the background",
    "normalise": "normalised",
    "total": "scaled to the same total",
    "log_amounts": "taken as logarithms",
    "dilution": "corrected for dilution",
}


def treatment_line(data: Dataset) -> str:
    """Empty where the technique has no standard treatment, or it is off."""
    done = [DONE[parsed(text)[0].name] for text in data.treatment]
    return f"Treated as {technique_of(data).measurements}: {listing(done)}." if done else ""


def breadth_line(data: Dataset) -> str:
    for step, numbers in map(parsed, data.treatment):
        if step.name == "background":
            width = f"{numbers[0]:g} {data.features.symbol}".strip()
            return f"A feature broader than about {width} counts as background."
    return ""


def unsteady_line(data: Dataset, settings: Settings) -> str:
    rsd, limit = data.features.qc_rsd, settings.qc_limit
    if rsd is None or not settings.chooses_correction or not limit:
        return ""
    if count := int(unsteady(data.features, limit).sum()):
        return (
            f"Set aside for varying by more than {limit:.0%} in the QC pools: {count} of "
            f"{counted(len(rsd), 'feature')} (--qc-limit)."
        )
    if (rsd > limit).any():
        return (
            f"Nearly every feature varies by more than {limit:.0%} in the QC pools, so the pools "
            "are no guide, and none is set aside. Check them."
        )
    return f"No feature varies by more than {limit:.0%} in the QC pools."
