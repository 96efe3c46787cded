"""The studies of several properties, in Python."""

import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from fsviz.analysis.properties import Properties
from fsviz.api.arguments import PathLike, check_name
from fsviz.api.model import Model
from fsviz.api.study import Study
from fsviz.data import InputError
from fsviz.export.files import Export
from fsviz.export.folder import claimed, write_all
from fsviz.export.properties import PropertiesExport, each_claimed
from fsviz.figures.properties import properties_figure, shared_filters_figure
from fsviz.views.predictor import HOLDS_SPECTRA
from fsviz.views.properties import linear_predictors, predictors_of, properties_table

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Studies(Mapping[str, Study]):
    """A `Study` for each property, by its name. `fsviz.run_studies` gives one.

    In each method, `most` is the number of features or filters that all the properties share.
    """

    def __init__(self, name: str, studies: Mapping[str, Study]) -> None:
        self._name, self._studies = name, dict(studies)
        self._properties = Properties([study._analysis for study in studies.values()])
        self._inputs = self._properties.first.results.data.source.locations

    def __getitem__(self, name: str) -> Study:
        return self._studies[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._studies)

    def __len__(self) -> int:
        return len(self._studies)

    def table(self, name: str, most: int | None = None) -> pd.DataFrame:
        """The overview: each property's verdict, samples, error, RPD and model.

        Parameters
        ----------
        name : {"properties"}
        most : int, optional

        Returns
        -------
        DataFrame
        """
        check_name("table", name, ("properties",))
        return properties_table(self._properties, most)

    def figure(self, name: str, most: int | None = None) -> "Figure":
        """Each property's confirmed bands, or the filters that they share.

        Parameters
        ----------
        name : {"properties", "filters"}
        most : int, optional

        Returns
        -------
        plotly.graph_objects.Figure
        """
        from plotly.graph_objects import Figure  # slow to import

        check_name("figure", name, ("properties", "filters"))
        drawn = None if name == "filters" else properties_figure(self._properties)
        if not (drawn := drawn or shared_filters_figure(self._properties, most)):
            raise InputError("This needs a step such as “filters 10”, and `most`.")
        return Figure(drawn).update_layout(template="none")

    def model(self, most: int | None = None, linear: bool = False) -> Model:
        """One model for all the properties. Printing it gives their errors.

        Parameters
        ----------
        most : int, optional
        linear : bool
            Where a property's model has no formula, take the best one that has.

        Returns
        -------
        Model
        """
        chosen = linear_predictors if linear else predictors_of
        return Model(chosen(self._name, self._properties, most), self._inputs)

    def save(self, folder: PathLike, *, overwrite: bool = False, most: int | None = None) -> None:
        """Write the overview, one report, one model file, and a folder for each property.

        Parameters
        ----------
        folder : path
        overwrite : bool
            Whether to replace earlier results there.
        most : int, optional
        """
        export = PropertiesExport(self._name, self._properties, most)
        if export.model_holds_samples:
            warnings.warn(HOLDS_SPECTRA, stacklevel=2)
        with (
            claimed(Path(folder), overwrite, self._inputs) as writing,
            each_claimed(Path(folder), list(self), overwrite, self._inputs) as folders,
        ):
            for own, (name, analysis) in zip(
                folders, self._properties.analyses.items(), strict=True
            ):
                write_all(Export(f"{self._name}, {name}", analysis, analysis.view()), own)
            write_all(export, writing)
