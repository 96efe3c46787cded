"""Which bonds typically vibrate where. Hints only: bands shift and overlap."""

from fsviz.data import Unit
from fsviz.techniques import Technique

Table = tuple[tuple[float, float, str], ...]

# From, to, and the vibration. They name bonds, as the kind of sample is not known.
_INFRARED: Table = (  # cm⁻¹
    (3100, 3650, "O–H or N–H stretch"),
    (2995, 3100, "=C–H stretch"),
    (2800, 2995, "C–H stretch of CH₂ and CH₃"),
    (2100, 2270, "C≡N or C≡C stretch"),
    (1725, 1790, "C=O stretch of esters"),
    (1690, 1725, "C=O stretch of acids or ketones"),
    (1600, 1690, "C=C or C=O stretch, or water's bend"),
    (1490, 1600, "N–H bend, an aromatic ring or carboxylate"),
    (1400, 1490, "CH₂ and CH₃ bend"),
    (1340, 1400, "CH₃ symmetric bend"),
    (1200, 1340, "C–O, C–N or P=O stretch"),
    (1000, 1200, "C–O and C–C stretch"),
    (950, 1000, "trans =C–H bend"),
    (735, 950, "out-of-plane C–H bend, or a ring"),
    (700, 735, "CH₂ rock of long chains"),
)
_NEAR_INFRARED: Table = (  # nm
    (880, 945, "C–H third overtone"),
    (945, 1000, "O–H second overtone, as of water"),
    (1000, 1065, "N–H second overtone"),
    (1100, 1240, "C–H second overtone"),
    (1350, 1400, "C–H combination"),
    (1400, 1480, "O–H first overtone, as of water"),
    (1480, 1600, "N–H or bonded O–H first overtone"),
    (1620, 1800, "C–H first overtone"),
    (1880, 1980, "O–H combination, as of water"),
    (1980, 2080, "N–H combination"),
    (2080, 2140, "O–H and C–O combination"),
    (2140, 2230, "N–H or =C–H combination"),
    (2230, 2500, "C–H combination"),
)
_RAMAN: Table = (  # cm⁻¹ of shift
    (3100, 3600, "O–H or N–H stretch"),
    (2995, 3100, "=C–H stretch"),
    (2800, 2995, "C–H stretch of CH₂ and CH₃"),
    (2100, 2270, "C≡N or C≡C stretch"),
    (1710, 1780, "C=O stretch"),
    (1630, 1690, "C=C or C=O stretch"),
    (1570, 1630, "aromatic C=C stretch"),
    (1500, 1540, "conjugated C=C stretch"),
    (1420, 1480, "CH₂ and CH₃ bend"),
    (1285, 1315, "CH₂ twist"),
    (1230, 1285, "=C–H bend or C–N stretch"),
    (1050, 1170, "C–C and C–O stretch"),
    (995, 1010, "breathing of a benzene ring"),
    (945, 975, "phosphate's symmetric stretch"),
    (800, 945, "C–C or C–O–C stretch"),
    (490, 550, "S–S stretch"),
)
_AIR: Table = (
    (2280, 2390, "CO₂"),
    (660, 676, "CO₂"),
    (3560, 3950, "water vapour"),
    (1350, 1950, "water vapour"),
)


def assignment(position: float, unit: Unit, technique: Technique) -> str:
    if unit not in ("cm-1", "nm", "um") or position <= 0 or not technique.assignments:
        return ""
    if technique.assignments == "raman":
        return _within(_RAMAN, position) if unit == "cm-1" else ""
    nanometres = 1e7 / position if unit == "cm-1" else position * (1000 if unit == "um" else 1)
    return _within(_NEAR_INFRARED, nanometres) or _within(_INFRARED, 1e7 / nanometres)


def _within(table: Table, position: float) -> str:
    return next((f"may be {name}" for low, high, name in table if low <= position < high), "")


def air_between(start: float, end: float) -> str:
    """The gas of the air that has lines in this range of wavenumbers, if any."""
    return next((gas for low, high, gas in _AIR if start <= high and end >= low), "")
