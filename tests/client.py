"""The dashboard over plain HTTP: the requests that its page would make."""

import json
import time

import requests

TOKEN = "for-the-tests"


def opened(answer):
    """The study that an answer leads to."""
    return answer["sideUpdate"]["url"]["href"].rsplit("/", 1)[1]


class Client:
    def __init__(self, address, **headers):
        """`address` may be a link with a token."""
        self.address, _, token = address.partition("?token=")
        self.session = requests.Session()
        self.session.headers["Authorization"] = f"Bearer {token or TOKEN}"
        self.session.trust_env = False
        self.session.headers.update(headers)
        self._callbacks = None

    def get(self, path):
        return self.session.get(self.address + path, timeout=60)

    def post(self, path, **content):
        return self.session.post(self.address + path, timeout=120, **content)

    def call(self, trigger, values, output=""):
        """Fires the callback with this input. `values` go by id, and lists fill the wildcards."""
        self._callbacks = self._callbacks or self.get("_dash-dependencies").json()
        callback = next(
            c for c in self._callbacks
            if trigger in [i["id"] for i in c["inputs"]] and output in c["output"]
            and not c["clientside_function"]
        )  # fmt: skip

        values = {"heading": {"study": values.get("study"), "together": False}} | values

        def filled(item):
            if '["ALL"]' not in item["id"]:
                return item | {
                    "value": values.get(f"{item['id']}.{item['property']}", values.get(item["id"]))
                }
            given = dict(values.get("settings", {}))
            ticked = given.pop("selectors", None)
            if ticked and '"selectors"' in item["id"]:
                return [{"id": {"selectors": "usual"}, "property": "value", "value": ticked}]
            given = given if "setting" in item["id"] else {}
            return [
                {"id": {"setting": n}, "property": "value", "value": v} for n, v in given.items()
            ]

        def named(text):
            id, prop = text.rsplit(".", 1)
            return {
                "id": json.loads(id) if id.startswith("{") else id,
                "property": prop.split("@")[0],
            }

        spec = callback["output"]
        body = {
            "output": spec,
            "changedPropIds": [
                f"{i['id']}.{i['property']}" for i in callback["inputs"] if i["id"] == trigger
            ],
        }
        body |= {part: list(map(filled, callback[part])) for part in ("inputs", "state")}
        if not callback["no_output"]:
            body["outputs"] = (
                list(map(named, spec[2:-2].split("..."))) if spec.startswith("..") else named(spec)
            )
        response = self.post("_dash-update-component", json=body)
        response.raise_for_status()
        return response.json() if response.content else {}

    def page(self, path):
        prefix = "/" + self.address.split("/", 3)[3]
        found = self.call("url", {"url.pathname": prefix + path, "url.search": ""})
        return json.dumps(found, ensure_ascii=False)

    def upload(self, path):
        upload = self.post("uploads").json()["upload"]
        self.post(
            f"uploads/{upload}", params={"name": path.name}, data=path.read_bytes()
        ).raise_for_status()
        return upload

    def submit(self, upload, name="", choices=None, **settings):
        return self.call(
            "run",
            {
                "run": 1,
                "upload": upload,
                "choices": choices or {},
                "name": name,
                "settings": settings,
            },
        )

    def run(self, path, name="", **settings):
        return opened(self.submit(self.upload(path), name, **settings))

    def again(self, study):
        assert "sideUpdate" not in self.call("again", {"again": 1, "study": study})

    def progress(self, study):
        """The state, and the page's words for it."""
        # With no parts yet, the answer would bring the views as well.
        shown = self.call("poll", {"poll": 1, "study": study, "parts": 1})["response"]
        return shown["progress"]["className"].split()[1], shown["progress-words"]["children"]

    def wait(self, study, words=None, seconds=120, pause=0.1):
        """Until the page has these words, or else until the job has ended."""
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            state, said = self.progress(study)
            if (words and words in said) or (not words and state != "active"):
                return state
            assert state == "active", f"{state}: {said}"
            time.sleep(pause)
        raise AssertionError(f"still waiting: {said}")
