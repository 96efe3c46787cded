"""The dashboard can tell how far a reading is."""

import io

from flask import Flask

from fsviz.reading import interpret, progress
from fsviz.web import routes
from fsviz.web.config import Config
from fsviz.web.site import Site


def test_the_server_says_which_file_it_reads(tmp_path, monkeypatch):
    site, server, heard = Site(Config(data_dir=tmp_path)), Flask("test"), []
    routes.register(server, site)
    upload = site.store.new_upload("")
    for name in ("a.csv", "b.csv"):
        site.store.add_file(upload, name, io.BytesIO(b"class,f,g\noak,1.5,2.5\nelm,2.5,3.5\n"))

    def ask():
        return server.test_client().get(f"/uploads/{upload}/progress").json["words"]

    content_of = interpret.content_of
    monkeypatch.setattr(interpret, "content_of", lambda *a: heard.append(ask()) or content_of(*a))
    monkeypatch.setattr(progress, "INTERVAL", 0)
    site.reading(upload, {})
    assert (heard, ask()) == (["Reading file 1 of 2", "Reading file 2 of 2"], None)
