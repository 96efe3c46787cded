import sys

import pytest
import requests
from client import Client
from made import SAMPLES
from served import Server

import fsviz
from fsviz.web.app import create_app
from fsviz.web.config import Config
from fsviz.web.server import serve

SMALL = SAMPLES / "layouts/ranks_in_rows.csv"


@pytest.fixture
def serving(tmp_path, monkeypatch):
    monkeypatch.setattr("fsviz.web.jobs.Jobs.warm_up", lambda self: None)
    return lambda **config: create_app(Config(data_dir=tmp_path, **config)).server


def every_route(server):
    for rule in server.url_map.iter_rules():
        path = rule.rule.replace("<", "").replace(">", "").replace(":", "")
        for method in rule.methods - {"OPTIONS", "HEAD"}:
            yield method, path


@pytest.mark.parametrize(
    ("config", "status"),
    [({}, 401), ({"password": "sesame"}, 401), ({"user_header": "X-User"}, 403)],
)
def test_every_route_but_the_health_check_is_covered(serving, config, status):
    server = serving(**config)
    answers = {
        path: server.test_client().open(path, method=method).status_code
        for method, path in every_route(server)
    }
    assert answers.pop("/healthz") == 200
    assert "/_dash-update-component" in answers and set(answers.values()) == {status}


@pytest.mark.parametrize(("password", "status"), [("sésame", 200), ("sesame", 401), ("", 401)])
def test_the_password(serving, password, status):
    assert (
        serving(password="sésame").test_client().get("/", auth=("any", password)).status_code
        == status
    )


def test_only_a_trusted_proxy_may_name_the_user(serving):
    client = serving(user_header="X-User", trusted_proxies="127.0.0.2").test_client()
    statuses = [
        client.get("/", headers={"X-User": "a"}, environ_base={"REMOTE_ADDR": sender}).status_code
        for sender in ("127.0.0.2", "127.0.0.1")
    ]
    assert statuses == [200, 403]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost"}, 201),
        ({"Host": "lab.example", "Origin": "https://lab.example"}, 201),
        ({"Host": "[::1]:8050"}, 201),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://localhost:9999"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_other_sites_are_refused(serving, headers, status):
    assert (
        serving(allowed_hosts="lab.example", token="none")
        .test_client()
        .post("/uploads", headers=headers)
        .status_code
        == status
    )


@pytest.mark.parametrize(
    "path",
    ["/study/..%2F..%2Fx/report.html", "/study/format/ranks.csv", "/layouts/..%2Fcoffee.csv"],
)
def test_ids_are_never_paths(serving, path):
    response = serving(token="none").test_client().get(path)
    assert "attachment" not in response.headers.get("Content-Disposition", "")


def test_the_link_sets_a_cookie_that_outlives_a_restart(serving, tmp_path):
    client = serving().test_client()
    token = (tmp_path / "token").read_text()
    assert sys.platform == "win32" or (tmp_path / "token").stat().st_mode & 0o077 == 0
    for wrong in ("/", "/?token=", f"/?token={token[:-1]}"):
        refusal = client.get(wrong)
        assert refusal.status_code == 401 and "first line" in refusal.text
    answer = client.get(f"/study/abc?k=5&token={token}")
    assert (answer.status_code, answer.location) == (303, "/study/abc?k=5")
    cookie = answer.headers["Set-Cookie"]
    assert "HttpOnly" in cookie and token not in cookie
    assert client.get("/").status_code == 200
    restarted = serving().test_client(use_cookies=False)
    assert restarted.get("/", headers={"Cookie": cookie.split(";")[0]}).status_code == 200


@pytest.fixture
def started(tmp_path, monkeypatch, capsys):
    """What `serve` prints and opens, without a socket."""

    class Unbound:
        def run(self):
            pass

    def browser(address):
        pages = (tmp_path / "home").iterdir()
        opened.append((address, {p: (p.read_text(), p.stat().st_mode) for p in pages}))

    opened = []
    monkeypatch.setattr("fsviz.web.server.create_server", lambda *_, **__: Unbound())
    monkeypatch.setattr("fsviz.web.server.threadpool_limits", lambda _: None)
    monkeypatch.setattr("fsviz.web.jobs.Jobs.warm_up", lambda self: None)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("webbrowser.open", browser)
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path / "home")
    monkeypatch.delenv("WSL_DISTRO_NAME", raising=False)
    (tmp_path / "home").mkdir()

    def start(**config):
        serve(Config(data_dir=tmp_path, port=0, **config), open_browser=True)
        return capsys.readouterr(), opened.pop()

    return start


def test_the_first_line_is_a_link_and_the_browser_gets_a_private_file(started, tmp_path):
    printed, opened = started(host="0.0.0.0")
    link = f"http://127.0.0.1:0/?token={(tmp_path / 'token').read_text()}"
    assert printed.out.splitlines()[0].endswith(link) and not printed.err
    [(page, (text, mode))] = opened[1].items()
    assert opened[0] == page.as_uri() and link in text and not page.name.startswith(".")
    assert sys.platform == "win32" or mode & 0o077 == 0
    assert not page.exists()


def test_under_wsl_the_browser_gets_the_link(started, monkeypatch):
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    printed, (address, _) = started()
    assert printed.out.splitlines()[0].endswith(address)


def test_the_cookie_is_secure_behind_https(tmp_path):
    with Server(tmp_path) as server:
        for scheme in ("http", "https"):
            headers = {"X-Forwarded-Proto": scheme}
            answer = requests.get(server.link, headers=headers, allow_redirects=False)
            assert ("Secure" in answer.headers["Set-Cookie"]) == (scheme == "https")


def test_a_server_with_no_protection_warns(started):
    assert "Warning" in started(token="none")[0].err
    assert not started(token="none", password="x")[0].err


def test_users_change_only_their_own_studies_and_can_share_a_link(tmp_path):
    with Server(tmp_path, user_header="X-User") as server:
        owner, guest = (Client(server.address, **{"X-User": name}) for name in ("a", "b"))
        study = owner.run(SMALL, name="Private name")
        assert owner.wait(study) == "finished"
        assert "Private name" in owner.page("") and "Private name" not in guest.page("")
        assert "Private name" in guest.page(f"study/{study}")
        assert guest.get(f"study/{study}/ranks.csv").ok
        for action in ("rename", "delete", "cancel", "again"):
            answer = guest.call(action, {action: 1, "new-name.value": "Taken", "study": study})
            assert "Only the person who made" in str(answer)
        upload = owner.upload(SMALL)
        assert guest.post(f"uploads/{upload}", data=b"x").status_code == 400
        owner.call("delete", {"delete": 1, "study": study})
        assert "not here" in guest.page(f"study/{study}")


def test_what_is_uploaded_to_predict_is_its_owners_alone(tmp_path):
    spectra = SAMPLES / "layouts/spectra_in_rows.csv"
    quick = {"selectors": "anova_f", "repeats": 1, "shuffles": 0}
    fsviz.run_study(fsviz.read(spectra), **quick).save(tmp_path / "out")
    with Server(tmp_path / "data", user_header="X-User") as server:
        owner, guest = (Client(server.address, **{"X-User": name}) for name in ("a", "b"))
        model, new = owner.upload(tmp_path / "out/model.json"), owner.upload(spectra)
        own_model = guest.upload(tmp_path / "out/model.json")
        assert owner.get(f"predict/model/{model}/{new}/predictions.csv").ok
        for pair in (f"{model}/{new}", f"{own_model}/{new}", f"{model}/{guest.upload(spectra)}"):
            assert "someone else" in guest.get(f"predict/model/{pair}/predictions.csv").text
            assert "someone else" in guest.page(f"predict/model/{pair}")
        assert all("someone else" in guest.page(f"setup/{each}") for each in (model, new))
