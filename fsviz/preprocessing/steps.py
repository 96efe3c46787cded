"""Each step, declared once."""

from collections.abc import Callable
from dataclasses import dataclass

from fsviz.data import Floats, InputError
from fsviz.preprocessing import arithmetic, background, filters, peaks
from fsviz.preprocessing import sources as sources_of
from fsviz.preprocessing.sources import Sources
from fsviz.preprocessing.spectra import Spectra


@dataclass(frozen=True)
class Step:
    name: str
    label: str
    wording: str  # for the methods paragraph, with a {} for each parameter
    apply: Callable[..., Spectra]  # (spectra, *parameters, **learned)
    parameters: tuple[tuple[str, float | None], ...] = ()  # label and default; an int is whole
    needs_axis: bool = True
    learn: Callable[[Spectra], dict[str, Floats]] | None = None  # from the training rows
    citation: str = ""
    sources: Sources = sources_of.everything
    corrects: bool = True  # False for a step that only says what is measured, such as a range
    normalises: bool = False  # it removes each spectrum's overall size
    per_run: bool = False  # what it learns depends on which samples it sees
    scale: str = ""  # what its values are, if they are no longer what was measured
    offered: bool = True  # in the set-up's menu
    linear: bool = False  # each of its values is a weighted sum of those before

    def fit(self, training: Spectra, numbers: tuple[float, ...]) -> "Transform":
        return Transform(self.name, numbers, self.learn(training) if self.learn else {})


@dataclass(frozen=True, eq=False)
class Transform:
    """A fitted step. It treats each row on its own, and holds only names and numbers."""

    step: str
    numbers: tuple[float, ...]
    learned: dict[str, Floats]

    def __post_init__(self) -> None:
        whole = [isinstance(default, int) for _, default in STEPS[self.step].parameters]
        numbers = (
            int(n) if is_whole else n for n, is_whole in zip(self.numbers, whole, strict=True)
        )
        object.__setattr__(self, "numbers", tuple(numbers))

    def __call__(self, spectra: Spectra) -> Spectra:
        step = STEPS[self.step]
        by_mass = step.parameters == _RANGE and spectra.features.masses is not None
        if step.needs_axis and spectra.features.axis is None and not by_mass:
            raise InputError("these data have no spectral axis")
        return step.apply(spectra, *self.numbers, **self.learned)


_BARNES = (
    "Barnes RJ, Dhanoa MS, Lister SJ (1989). Standard normal variate transformation and "
    "de-trending of near-infrared diffuse reflectance spectra. Applied Spectroscopy 43, 772–777."
)
_GELADI = (
    "Geladi P, MacDougall D, Martens H (1985). Linearization and scatter-correction for "
    "near-infrared reflectance spectra of meat. Applied Spectroscopy 39, 491–500."
)
_MARTENS = (
    "Martens H, Stark E (1991). Extended multiplicative signal correction and spectral "
    "interference subtraction. Journal of Pharmaceutical and Biomedical Analysis 9, 625–635."
)
_SAVITZKY = (
    "Savitzky A, Golay MJE (1964). Smoothing and differentiation of data by simplified least "
    "squares procedures. Analytical Chemistry 36, 1627–1639."
)
_EILERS = (
    "Eilers PHC, Boelens HFM (2005). Baseline correction with asymmetric least squares smoothing. "
    "Leiden University Medical Centre report."
)
_DIETERLE = (
    "Dieterle F, Ross A, Schlotterbeck G, Senn H (2006). Probabilistic quotient normalization as "
    "robust method to account for dilution of complex biological mixtures. Analytical Chemistry "
    "78, 4281–4290."
)
FILTERS = "filters"  # each value after this step counts as one measurement
_RANGE = (("From", None), ("To", None))
_FILTER = (("Window", 11), ("Order", 2), ("Derivative", 0))
STEPS = {
    step.name: step
    for step in (
        Step(
            "keep",
            "Keep a range",
            "restriction to {} to {}",
            lambda s, *ends: arithmetic.only(s, arithmetic.within(s, ends)),
            _RANGE,
            corrects=False,
            sources=sources_of.same_point,
            linear=True,
        ),
        Step(
            "cut",
            "Cut out a range",
            "removal of {} to {}",
            lambda s, *ends: arithmetic.only(s, ~arithmetic.within(s, ends)),
            _RANGE,
            corrects=False,
            sources=sources_of.same_point,
            linear=True,
        ),
        Step(
            "absorbance",
            "Transmittance to absorbance",
            "conversion to absorbance",
            arithmetic.absorbance,
            learn=arithmetic.full_scale,
            corrects=False,
            sources=sources_of.same_point,
        ),
        Step(
            "splice",
            "Join two detectors",
            "removal of the step between detectors at {}",
            arithmetic.splice,
            (("At", None),),
            corrects=False,
            linear=True,
        ),
        Step(
            "snv",
            "SNV",
            "standard normal variate",
            arithmetic.snv,
            needs_axis=False,
            citation=_BARNES,
            normalises=True,
            scale="Value after SNV",
        ),
        Step(
            "msc",
            "MSC",
            "multiplicative scatter correction against the training mean",
            arithmetic.msc,
            learn=arithmetic.mean_spectrum,
            per_run=True,
            citation=_GELADI,
            normalises=True,
            scale="Value after MSC",
        ),
        Step(
            "wmsc",
            "Weighted MSC",
            "multiplicative scatter correction against the training mean, with low weight on "
            "points that vary in more than offset and gain",
            arithmetic.weighted_msc,
            learn=arithmetic.weighted_reference,
            per_run=True,
            citation=_GELADI,
            normalises=True,
            scale="Value after MSC",
        ),
        Step(
            "emsc",
            "EMSC",
            "extended multiplicative signal correction against the training mean (polynomial "
            "order {})",
            arithmetic.emsc,
            (("Order", 2),),
            learn=arithmetic.mean_spectrum,
            per_run=True,
            citation=_MARTENS,
            normalises=True,
            scale="Value after EMSC",
        ),
        Step(
            "detrend",
            "Detrending",
            "removal of a polynomial trend of order {}",
            arithmetic.detrend,
            (("Order", 2),),
            citation=_BARNES,
            scale="Detrended value",
            linear=True,
        ),
        Step(
            "normalise",
            "Vector normalisation",
            "vector normalisation",
            arithmetic.normalise,
            needs_axis=False,
            normalises=True,
            scale="Normalised {}",
        ),
        Step(
            "total",
            "Normalisation of totals",
            "division by each sample's total",
            arithmetic.total,
            needs_axis=False,
            normalises=True,
            scale="Share of the total",
        ),
        Step(
            "savgol",
            "Savitzky-Golay",
            "a Savitzky-Golay filter (window {}, order {}, derivative {})",
            arithmetic.savgol,
            _FILTER,
            citation=_SAVITZKY,
            sources=sources_of.window,
            linear=True,
        ),
        Step(
            "baseline",
            "Baseline correction",
            "asymmetric least squares baseline correction (log₁₀ λ = {}, asymmetry 0.01)",
            arithmetic.baseline,
            (("Stiffness", 6.0),),
            citation=_EILERS,
            sources=sources_of.same_stretch,
        ),
        Step(
            "despike",
            "Cosmic spikes",
            "replacement of cosmic spikes by a running median",
            background.without_spikes,
            needs_axis=False,
            learn=background.usual_sharpness,
            corrects=False,
        ),
        Step(
            "background",
            "Smooth background",
            "removal of the background by cubic splines (knots {} axis units apart)",
            background.without_background,
            (("Knots apart", background.KNOT_SPACING),),
            needs_axis=False,
            sources=sources_of.same_stretch,
            linear=True,
        ),
        Step(
            "steady",
            "Steady features",
            "removal of features whose relative standard deviation in the QC pools passes {}%",
            peaks.only_steady,
            (("Limit", 30.0),),
            needs_axis=False,
            corrects=False,
            sources=sources_of.same_point,
            offered=False,
            linear=True,
        ),
        Step(
            "log_amounts",
            "Logarithm of amounts",
            "log₁₀ transformation (zeros set to a fifth of the feature's least value)",
            peaks.log_amounts,
            needs_axis=False,
            learn=peaks.detection_floor,
            per_run=True,
            corrects=False,
            sources=sources_of.same_point,
            scale="log₁₀ amount",
            offered=False,
        ),
        Step(
            "dilution",
            "Dilution",
            "probabilistic quotient normalisation",
            peaks.without_dilution,
            needs_axis=False,
            learn=peaks.median_sample,
            per_run=True,
            citation=_DIETERLE,
            normalises=True,
            offered=False,
        ),
        Step(
            "bin",
            "Binning",
            "averaging in bins of {} points",
            arithmetic.binned,
            (("Points", 4),),
            corrects=False,
            sources=sources_of.same_bin,
            linear=True,
        ),
        Step(
            FILTERS,
            "Filters",
            "simulated Gaussian filters ({} wide at half height)",
            filters.filtered,
            (("Width", 10.0),),
            sources=filters.passed,
            linear=True,
        ),
        Step(
            "log",
            "Logarithm",
            "log₁₀(value + {})",
            arithmetic.log,
            (("Offset", 0.0),),
            needs_axis=False,
            corrects=False,
            sources=sources_of.same_point,
            scale="log₁₀ {}",
        ),
    )
}
