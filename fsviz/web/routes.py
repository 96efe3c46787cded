"""What the server answers besides Dash: uploads, downloads and the health check."""

import io
from contextlib import suppress

from flask import Flask, request, send_file, send_from_directory
from flask.typing import ResponseReturnValue

from fsviz.bundled import bundled
from fsviz.data import InputError
from fsviz.export.files import COMPARISON, LABELS, Export
from fsviz.export.properties import FILES, PropertiesExport
from fsviz.export.spreadsheets import for_excel, write_csv
from fsviz.limits import limits
from fsviz.storage.model_file import write_model
from fsviz.views.markup import render
from fsviz.views.properties import all_predictions
from fsviz.views.transfer import recorded
from fsviz.web.access import current_user
from fsviz.web.predict.source import ModelSource
from fsviz.web.properties import most_in
from fsviz.web.site import Site
from fsviz.web.study.address import view_in


def register(server: Flask, site: Site) -> None:
    @server.get("/healthz")
    @server.get(site.url("healthz"))
    def health() -> ResponseReturnValue:
        return {"status": "ok"}

    @server.get(site.url("signed-in"))
    def signed_in() -> ResponseReturnValue:
        """For connection.js. Unlike the health check, it is behind the sign-in."""
        return "", 204

    @server.post(site.url("uploads"))
    def begin_upload() -> ResponseReturnValue:
        if beside := request.args.get("beside"):  # for a test file
            site.upload(beside)
            upload = site.store.open_upload(beside, current_user())
        else:
            upload = site.store.new_upload(current_user())
        return {"upload": upload, "most_mb": limits().upload_mb}, 201

    @server.post(site.url("uploads/<upload>"))
    def add_file(upload: str) -> ResponseReturnValue:
        request.max_content_length = limits().upload_mb * 10**6
        name, size = request.args.get("name", "data")[-500:], request.content_length or 0
        limits().check("upload_mb", size / 1e6, "The upload, in MB,")
        site.store.add_file(upload, name, request.stream, size, current_user())
        return {"upload": upload}

    @server.get(site.url("uploads/<upload>/progress"))
    def reading_progress(upload: str) -> ResponseReturnValue:
        site.upload(upload)
        return {"words": site.being_read.get(upload)}

    @server.get(site.url("layouts/<name>"))
    def layout_example(name: str) -> ResponseReturnValue:
        return send_from_directory(bundled("sample_data") / "layouts", name, as_attachment=True)

    @server.get(site.url("study/<study>/<file>"))
    def download(study: str, file: str) -> ResponseReturnValue:
        record = site.store.record(study)
        if file not in (*LABELS, COMPARISON):
            raise InputError("There is nothing of that name to export.")
        if not site.store.status(study).parts:
            raise InputError(
                "There is nothing to export yet. Try again when the study shows its views."
            )
        with site.library.using(study) as analysis:
            view = view_in(analysis, request.args.to_dict())
            export = Export(record.title, analysis, view)
            if view.compare and file in (COMPARISON, "report.html", "tables.xlsx"):
                with suppress(InputError):  # the page says that the other study is gone
                    export.compared = site.comparison(study, view, shared=file == "report.html")
            stream = io.BytesIO()
            export.write(file, stream)
        return _attachment(stream, export.download_name(file))

    @server.get(site.url("properties/<study>/<file>"))
    def download_together(study: str, file: str) -> ResponseReturnValue:
        if file not in FILES:
            raise InputError("There is nothing of that name to export.")
        name, stream = site.store.record(study).name, io.BytesIO()
        export = PropertiesExport(name, site.properties(study), most_in(request.args.to_dict()))
        export.write(file, stream)
        return _attachment(stream, export.download_name(file))

    @server.get(
        site.url("predict/<any(study, properties, model):kind>/<id>/<upload>/predictions.csv")
    )
    def predictions(kind: str, id: str, upload: str) -> ResponseReturnValue:
        source, stream = ModelSource(site, kind, id, request.args.to_dict()), io.BytesIO()
        write_csv(all_predictions(source.predictions(upload)), stream)
        return _attachment(stream, "predictions.csv")

    @server.get(
        site.url("move/<any(study, properties, model):kind>/<id>/<path:uploads>/model.json")
    )
    def moved_model(kind: str, id: str, uploads: str) -> ResponseReturnValue:
        source, stream = ModelSource(site, kind, id, request.args.to_dict()), io.BytesIO()
        write_model(list(map(recorded, source.moved(uploads.split("/")))), stream)
        return _attachment(stream, "moved model.json")

    @server.errorhandler(InputError)
    def refuse(error: InputError) -> ResponseReturnValue:
        if request.accept_mimetypes.best_match(["application/json", "text/html"]) == "text/html":
            return render("refusal.html", text=str(error), assets=site.url("assets")), 400
        return {"error": str(error)}, 400


def _attachment(stream: io.BytesIO, name: str) -> ResponseReturnValue:
    """The page's links ask for Excel. A script gets plain UTF-8."""
    if request.args.get("for") == "excel":
        stream = io.BytesIO(for_excel(stream.getvalue()))
    stream.seek(0)
    return send_file(stream, as_attachment=True, download_name=name)
