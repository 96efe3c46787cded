"""The study in plain sentences, at the current view."""

from collections.abc import Callable
from dataclasses import replace

from fsviz.analysis import findings as records
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.notes import Note
from fsviz.views import band_findings, model_findings, stability_findings
from fsviz.views.finding import Action, Finding
from fsviz.views.notes import worded
from fsviz.views.selectors import selectors
from fsviz.views.verdict import HEADINGS, verdict_finding

WORDS: dict[str, Callable[..., Finding]] = {
    **dict.fromkeys(HEADINGS, verdict_finding),
    **band_findings.WORDS,
    **stability_findings.WORDS,
    **model_findings.WORDS,
    "selectors": selectors,
}
# The other reading, one click away.
ACTIONS = {
    "adjusted": Action.set_up("Set up without", covariates="none"),
    "correction": Action.set_up("Set up with none", correction="none"),
    "earlier_release": Action("Run it with today's methods", {"set-up": "today=1"}),
    "test_rows_marked": Action.set_up("Study every row", test_where="none"),
}


def findings(analysis: Analysis, view: View) -> list[Finding]:
    return [finding(analysis, view, note) for note in records.findings(analysis, view)]


def finding(analysis: Analysis, view: View, note: Note) -> Finding:
    if note.code in WORDS:
        found = WORDS[note.code](analysis, view, **note.data)
    else:
        undoes = note.code != "correction" or note["steps"]
        found = Finding(worded(note), ACTIONS.get(note.code) if undoes else None)
    return replace(found, code=note.code, level=note.level)
