"""The field's words on a page, each as a link to its place in the guide."""

import re

from markupsafe import Markup, escape

from fsviz.views.finding import on_a_page

# An id in templates/guide.html, and the words that lead to it.
TERMS = {
    "separate-halves": "separate halves",
    "shuffles": "shuffled labels|shuffles?",
    "verdict": "verdict",
    "forecast": "another study",
    "confirmed": "confirmed",
    "corrected-error": "corrected(?! for (?!the choosing))",
    "kuncheva": "Kuncheva",
    "measures": "Jensen-Shannon|measures?",
    "tolerance": "δ",
    "map": "map|stress",
    "median-rank": "median rank",
    "stability": "stability|stable",
    "selector": "selectors?",
    "run": "runs?(?! a| again)",
    "k": "k",
}
_ANY = re.compile("|".join(rf"(\b(?:{words})\b)" for words in TERMS.values()), re.IGNORECASE)


def linked(text: str, guide: str) -> Markup:
    """Each term's first use. The guide opens beside the study, which stays as it is."""
    left = set(TERMS)

    def link(found: re.Match[str]) -> str:
        term = list(TERMS)[(found.lastindex or 0) - 1]
        if not guide or term not in left:
            return found[0]
        left.remove(term)
        return f'<a class="term" href="{escape(guide)}#{term}" target="guide">{found[0]}</a>'

    return Markup(_ANY.sub(link, str(escape(on_a_page(text)))))
