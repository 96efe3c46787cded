"""One report of several properties."""

from collections.abc import Iterator

from fsviz.analysis.anonymous import anonymous, anonymous_title
from fsviz.analysis.properties import Properties
from fsviz.analysis.study import Analysis
from fsviz.data import listing
from fsviz.export.document import Part, document
from fsviz.figures.model import model_figure
from fsviz.figures.properties import properties_figure, shared_filters_figure
from fsviz.sections.details import SECTIONS
from fsviz.sections.printed import FILTERS
from fsviz.selectors.exchange import EXCHANGE
from fsviz.validation.sharing import FOLDS
from fsviz.views.filters import filters_table
from fsviz.views.findings import findings
from fsviz.views.markup import findings_list, render
from fsviz.views.methods import Works, further_methods, methods
from fsviz.views.predictor import to_measure
from fsviz.views.properties import overview_hint, overview_table, properties_caution, shared_error
from fsviz.views.results import results_paragraph
from fsviz.views.settings import in_words
from fsviz.views.words import sentence


def properties_report(name: str, properties: Properties, most: int | None) -> str:
    """As a study's own, it names no sample."""
    analyses = {target: anonymous(analysis) for target, analysis in properties.analyses.items()}
    (first_name, first), works = next(iter(analyses.items())), Works()
    texts = {
        target: methods(analysis, analysis.view(), works) for target, analysis in analyses.items()
    }
    same = ", with the same test set" if first.results.partition.held_out else ""
    opening = (
        f"{listing(list(analyses), 99)} were each analysed on their own{same}. The details that "
        f"follow are those of {first_name}; the supplement has the others'."
    )
    results = [
        f"{target}. {results_paragraph(analysis, analysis.view(), {})}"
        for target, analysis in analyses.items()
    ]
    shared = ""
    if most:
        models = properties.models(most)
        errors = [f"{target}: {shared_error(model)}" for target, model in models.items()]
        needs = to_measure(models[first_name].model)
        results.insert(0, sentence("One small model serves every property.", needs, *errors))
        shared = (
            "The shared set was found by exchanging one member at a time"
            f"{works.cite(EXCHANGE.citation)}, "
            "to minimise the sum of the standardised properties' leave-one-out errors. Each "
            "property was then fitted by ridge regression. The whole search was repeated in every "
            f"fold of {FOLDS}-fold cross-validation."
        )
    further = further_methods(first, first.view(), works)
    further += [f"{target}. {text}" for target, text in texts.items() if target != first_name]
    source = first.results.data.source
    return document(
        list(_main(properties, most)),
        list(_supplement(analyses)),
        name=anonymous_title(name, properties.first.results),
        answers="",
        results=results,
        methods=sentence(opening, texts[first_name], shared),
        further=further,
        works=works,
        checksums=source.checksums,
        in_words=in_words(first.results.settings, dict(source.choices)),
        settings=None,
    )


def _main(properties: Properties, most: int | None) -> Iterator[Part]:
    table = render(
        "overview.html", table=overview_table(properties, most), links={}, lines=[], hint=""
    )
    caption = sentence(overview_hint(most), properties_caution(properties))
    yield Part("overview", "The properties", caption, tables=table)
    noun = properties.first.selections.features.region
    if properties.sharing:
        yield Part(
            "properties",
            f"Confirmed {noun}s of each property",
            f"Properties that go together here can share a {noun} for that reason alone.",
            properties_figure(properties),
        )
    if filters := properties.filters(most):
        yield Part("centres", "The shared filters", tables=filters_table(filters))
        yield Part(
            "filters", "The shared filters", FILTERS, shared_filters_figure(properties, most)
        )


def _supplement(analyses: dict[str, Analysis]) -> Iterator[Part]:
    for place, (target, analysis) in enumerate(analyses.items(), 1):
        view = analysis.view()
        tables = findings_list(findings(analysis, view))
        tables += SECTIONS["bands"].tables(analysis, view, False)
        figure = model_figure(analysis, view)
        yield Part(f"model-{place}", f"{target}, on its own", "", figure, tables)
