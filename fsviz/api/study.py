"""A study in Python: its findings, tables, figures and model."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from fsviz.analysis.study import Analysis
from fsviz.api.arguments import PathLike, check_name, rows_and_labels
from fsviz.api.model import Model
from fsviz.data import InputError
from fsviz.export.files import Export
from fsviz.export.folder import claimed, write_all
from fsviz.export.model_tables import shown_model
from fsviz.export.report import FIGURES
from fsviz.export.tables import TABLES, table
from fsviz.reading.files import on_disk
from fsviz.sections.details import SECTIONS, lacking
from fsviz.storage.study_file import read_study
from fsviz.study.later_test import with_later_test
from fsviz.study.results import Results
from fsviz.views.findings import findings
from fsviz.views.predictor import HOLDS_SPECTRA, shown_predictor
from fsviz.views.properties import linear_predictor

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Study:
    """A study's results. `fsviz.run_study` and `fsviz.open_study` give one.

    In each method, `view` says what to show, as the dashboard's controls do: `k=20`.
    """

    def __init__(
        self, name: str, results: Results, tried: Iterable[str] = (), file: Path | None = None
    ) -> None:
        self._name = name
        self._file = file  # that it was opened from
        self._analysis = Analysis(results, tried=set(tried))

    @property
    def stability(self) -> pd.DataFrame:
        """The table of stability against k."""
        return self.table("stability")

    @property
    def error(self) -> pd.DataFrame:
        """The table of error against k."""
        return self.table("error")

    def findings(self, **view: Any) -> list[str]:
        """What the study found.

        Parameters
        ----------
        **view

        Returns
        -------
        list of str
            The first is the verdict.
        """
        return [finding.text for finding in findings(self._analysis, self._analysis.view(**view))]

    def table(self, name: str, **view: Any) -> pd.DataFrame:
        """One of the tables that `save` writes.

        Parameters
        ----------
        name : str
            Such as "findings", "bands", "pairs", "forecast", "metrics" or "predictions".
        **view

        Returns
        -------
        DataFrame
        """
        check_name("table", name, TABLES)
        return table(name, self._analysis, self._analysis.view(**view))

    def figure(self, name: str, **view: Any) -> "Figure":
        """One of the report's figures.

        Parameters
        ----------
        name : str
            Such as "stability", "map", "spectrum", "forecast" or "model".
        **view

        Returns
        -------
        plotly.graph_objects.Figure
        """
        from plotly.graph_objects import Figure  # slow to import

        check_name("figure", name, FIGURES)
        chosen = self._analysis.view(**view)
        if section := SECTIONS.get(name):
            missing = section.missing(self._analysis, chosen)
            if missing := missing or lacking(self._analysis, section.drawn_with):
                raise InputError(missing)
        return Figure(FIGURES[name](self._analysis, chosen)).update_layout(template="none")

    def model(
        self,
        selector: str | None = None,
        k: int | None = None,
        rule: str = "shortest",
        most: int | None = None,
        linear: bool = False,
        **view: Any,
    ) -> Model:
        """The chosen model, or another. Printing it gives its error.

        Parameters
        ----------
        selector, k : optional
            For the model of this selector's top k.
        rule : {"shortest", "lowest"}
            The shortest list that is as good as the best model, or the lowest error.
        most : int, optional
            For the best model that needs no more features than this to be measured.
        linear : bool
            Where that model has no formula, give the best one that has.
        **view
            With two classes, `positive` and `specificity` set the threshold.

        Returns
        -------
        Model
        """
        analysis = self._analysis
        picks = {"model_selector": selector, "model_k": k, "model_rule": rule, "model_most": most}
        chosen = analysis.view(**picks | view)
        shown_model(analysis, chosen)  # says why, if there is none
        predictor = shown_predictor(self._name, analysis, chosen, analysis.models.exactly(chosen))
        if linear and not predictor.model.is_linear:
            predictor = linear_predictor(self._name, analysis, **dict(chosen))
        inputs = *analysis.results.data.source.locations, self._file
        return Model([predictor], filter(None, inputs))

    def replicate(self, test: Any) -> "Study":
        """Test the bands and the model on a second data set, with no new run.

        Parameters
        ----------
        test : path, what `read` gave, DataFrame with the target, or (X, y)

        Returns
        -------
        Study
            With that as its test set. This one is unchanged.
        """
        results = with_later_test(self._analysis.results, *rows_and_labels(test))
        return Study(self._name, results, file=self._file)

    def save(self, folder: PathLike, *, overwrite: bool = False, **view: Any) -> None:
        """Write the report, every table, the model file and the study file.

        Parameters
        ----------
        folder : path
        overwrite : bool
            Whether to replace earlier results there.
        **view
        """
        analysis = self._analysis
        export = Export(self._name, analysis, analysis.view(**view))
        with claimed(Path(folder), overwrite, analysis.results.data.source.locations) as writing:
            if export.model_holds_samples:
                warnings.warn(HOLDS_SPECTRA, stacklevel=2)
            write_all(export, writing)


def open_study(path: PathLike) -> Study:
    """Open a study file, from the dashboard or from `Study.save`.

    Parameters
    ----------
    path : path

    Returns
    -------
    Study
    """
    saved = read_study(on_disk([Path(path)])[0])
    return Study(saved.name, saved.results, saved.tried, Path(path).absolute())
