"""The start page: a drop zone, the samples and the saved studies."""

from dash import ALL, Dash, Input, ctx, dcc, html
from dash.exceptions import PreventUpdate

from fsviz.bundled import bundled
from fsviz.data import listing
from fsviz.planning.settings import Settings
from fsviz.storage.entries import Record
from fsviz.views.verdict import HEADINGS
from fsviz.web.access import current_user
from fsviz.web.samples import LAYOUTS, SAMPLES
from fsviz.web.site import Site, made_at, path_of, told_apart
from fsviz.web.widgets import data_zone, message


def layout(site: Site) -> html.Div:
    cards = [
        html.Button(
            [html.Strong(sample.title), html.Span(sample.description), html.Small(sample.credit)],
            id={"sample": index},
            className="card sample",
        )
        for index, sample in enumerate(SAMPLES)
    ]
    examples = [html.A(label, href=site.url(f"layouts/{name}")) for name, label in LAYOUTS.items()]
    readable = site.store.records()
    records = [r for r in readable if site.is_own(r) and r.id == r.members[0]]
    apart = told_apart(records)
    by_id = {record.id: record for record in readable}
    saved = [_saved(site, record, apart[record.id], by_id) for record in records]
    damaged = site.store.count_studies() - len(readable)
    trouble = (
        f"{damaged} of the saved studies cannot be listed: the record is damaged. A backup "
        "can restore it."
    )
    search = html.Label(["Search", dcc.Input(id="search-saved", type="search")])  # for view.js
    return html.Div(
        [
            html.H1("Which regions of your spectrum matter, and can you believe it?"),
            html.P(
                "fsviz repeats feature selection on slightly different sets of your samples, "
                "and shows which wavenumbers are chosen again and again.",
                className="lead",
            ),
            *data_zone("Drop spectra or rankings here, or click to choose files"),
            html.P(["Example layouts:", *examples], className="hint examples"),
            html.H2("Or try a sample"),
            html.Div(cards, className="samples"),
            html.P(
                [
                    dcc.Link("Guide: how to read a study", href=site.url("measures")),
                    dcc.Link("Predict with a saved model", href=site.url("predict")),
                ],
                className="examples",
            ),
            html.Div([html.H2("Saved studies"), search if saved else None], className="saved-head"),
            message(trouble, "warning") if damaged > 0 else None,
            html.Ul(saved, className="saved") if saved else html.P("None yet.", className="hint"),
        ],
        className="start",
    )


def _saved(site: Site, record: Record, apart: str, by_id: dict[str, Record]) -> html.Li:
    statuses, summary = [site.jobs.status(record.id)], record.summary
    if record.together:
        members = [by_id[id] for id in record.together if id in by_id]
        statuses = [site.jobs.status(member.id) for member in members]
        summary = f"{len(members)} properties: {listing([member.target for member in members], 8)}."
    verdict, *others = dict.fromkeys(status.verdict for status in statuses)
    states = [status.state for status in statuses if status.state != "finished"]
    link = dcc.Link(record.name, href=site.url(path_of(record)))
    return html.Li(
        [
            html.Div([link, html.Small(f"{summary} {apart}".rstrip())]),
            html.Small("Verdicts differ" if others and not states else None)
            if others
            else html.Small(HEADINGS.get(verdict), className=f"verdict {verdict}"),
            html.Small(" · ".join([made_at(record), *states[:1]])),
        ]
    )


def register(app: Dash, site: Site) -> None:
    @app.callback(
        Input({"sample": ALL}, "n_clicks"),
        prevent_initial_call=True,
    )
    def run_sample(clicks: list[int | None]) -> None:
        if not any(clicks):
            raise PreventUpdate
        sample, upload = SAMPLES[ctx.triggered_id["sample"]], site.store.new_upload(current_user())
        with (bundled("sample_data") / sample.file).open("rb") as stream:
            site.store.add_file(upload, sample.file, stream, owner=current_user())
        data = site.reading(upload, sample.choices).required()
        settings = Settings.checked(sample.settings)
        site.submit(sample.title, data, settings, upload, sample.choices, sample.first_stage())
