"""A move to another instrument, in words."""

from dataclasses import replace

import pandas as pd

from fsviz.data import counted, listing
from fsviz.prediction.predictor import Predictor
from fsviz.prediction.transfer import Transfer
from fsviz.views.predictor import strangers_line
from fsviz.views.words import amount, sentence


def _name(made: Transfer) -> str:
    if made.predictor.model.classes:
        return "error" if made.by_references else "disagreement with its own instrument"
    return "RMSEP" if made.by_references else "RMS difference from its own instrument"


def _levels(made: Transfer) -> list[str]:
    classes = made.predictor.model.classes
    return [f"{side:.0%}" if classes else amount(side) for side in (made.before, made.after)]


def errors_table(made: Transfer) -> pd.DataFrame:
    title = f"The model's {_name(made)}"
    return pd.DataFrame({title: _levels(made)}, ["Before", "After"]).rename_axis("The move")


def recorded(made: Transfer) -> Predictor:
    """The moved model, whose file says how it was made and how well it did."""
    predictor, standards, (before, after) = made.predictor, made.standards, _levels(made)
    about, move, count = predictor.about, predictor.move, standards.count
    record = {"transfer": {"standards": count, "before": made.before, "after": made.after}}
    if not (made.helps and move):
        error = (
            f"On {counted(count, 'standard')} from another instrument, its {_name(made)} is "
            f"{before}. Every move made that worse, so it predicts as it did."
        )
        return replace(predictor, about=about | record | {"error": error})
    basis = "with reference values" if standards.old is None else "measured on both"
    if standards.by_order:
        basis += " and paired by their order"
    parts = ["an offset"]
    if move.taps.tolist() != [1]:
        parts.append("a gain" if len(move.taps) == 1 else "a filter for gain, shift and blur")
    if move.slope != 1:
        parts.append("a slope")
    measure = about.get("to_measure", "")
    if len(move.taps) > 1 and not predictor.model.needs[0].all():
        measure += f" The move also takes the {len(move.taps) // 2} points on each side of those."
    changed = {
        "description": sentence(
            about.get("description"),
            f"Moved to another instrument by {listing(parts)}, from {counted(count, 'standard')} "
            f"{basis}.",
        ),
        "error": sentence(
            f"On the standards, each being left out in turn, its {_name(made)} went from {before} "
            f"to {after}.",
            "So the move was not shown to help." if made.after >= made.before else "",
            "So few give only a rough figure." if count < 20 else "",
        ),
        "to_measure": measure,
        "strangers": strangers_line(predictor),
    }
    return replace(predictor, about=about | record | changed)
