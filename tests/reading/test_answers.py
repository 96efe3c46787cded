"""The set-up page's controls: no answer is lost, and each question can be confirmed."""

import io

import numpy as np
import pandas as pd
import pytest

from fsviz.planning.roles import roles_of
from fsviz.planning.settings import Settings
from fsviz.reading.choices import Choices
from fsviz.reading.files import File
from fsviz.reading.interpret import interpret
from fsviz.web.setup import answers, questions

RNG = np.random.default_rng(0)
PIGS = np.arange(48) // 4
TABLE = pd.DataFrame(RNG.normal(size=(48, 30)), columns=np.arange(1100, 2600, 50)).assign(
    Futter=np.where(PIGS < 6, "hay", "oats"), Ort=np.where(PIGS % 2, "Nord", "Süd"), Gris=PIGS + 7
)


class Page:
    """As the set-up page calls it."""

    def __init__(self, contents, **choices):
        self.files = [File(n, lambda c=c: io.BytesIO(c.encode())) for n, c in contents.items()]
        self.choices, self.waiting = choices, {}

    @property
    def reading(self):
        return interpret(self.files, Choices.checked(self.choices))

    def parts(self):
        pending = [part for side in questions.account(self.reading, []) for part in side]
        while pending:
            part = pending.pop()
            if isinstance(part, list):
                pending += part
            elif part is not None:
                yield part
                pending.append(getattr(part, "children", None))

    def set(self, id, value):
        shown = [p for p in self.parts() if "choice" in (getattr(p, "id", None) or ())]
        controls = [{"id": part.id, "value": part.value} for part in shown]
        next(each for each in controls if each["id"]["choice"] == id)["value"] = value
        self.say(answers.changed(self.choices, self.reading, controls))

    def say(self, said):
        self.choices, self.waiting = answers.revised(self.choices, said, self.reading, self.waiting)

    def point(self, column, action):
        self.say(answers.pointed(self.choices, self.reading, column, action))

    def choose(self, choice, answer):
        options = list(next(g.options for g in self.reading.guesses if g.choice == choice))
        several = isinstance(answer, list)
        self.set(choice, list(map(options.index, answer)) if several else options.index(answer))


@pytest.fixture
def page():
    return Page({"a.csv": TABLE.to_csv(index=False)})


def test_replicates_survive_a_change_of_target(page):
    page.point("Gris", "specimen")
    page.choose("leave_out", ["hay"])
    page.choose("target", "Ort")
    assert page.choices == {"groups": "Gris", "target": "Ort"}
    page.choose("separator", "comma")
    assert page.reading.required().groups_name == "Gris"


def test_an_answer_that_became_impossible_waits_until_it_is_possible_again(page):
    page.point("Gris", "specimen")
    page.choose("target", "Gris")
    assert page.choices == {"target": "Gris"} and not page.reading.fault
    page.choose("target", "Ort")
    assert page.choices == {"groups": "Gris", "target": "Ort"}


def test_a_covariate_is_one_again_after_it_has_been_the_target(page):
    for column, action in (("Ort", "covariate"), ("Ort", "target"), ("Futter", "target")):
        page.point(column, action)
    assert roles_of(page.reading.required(), Settings())["Ort"] == "covariate"


def test_marks_and_roles_survive_turning_the_table_there_and_back(page):
    for column, action in (("1200", "first"), ("2000", "last"), ("Ort", "batch")):
        page.point(column, action)
    before = page.choices
    page.point("", "turn")
    page.point("", "turn")
    assert page.choices == before | {"samples_in": "rows"}
    assert page.reading.data.features.axis.tolist() == list(range(1200, 2001, 50))
    assert set(page.reading.data.columns) <= {"Futter", "Ort", "Gris"}


def test_a_table_that_is_refused_can_still_be_pointed_at():
    table = TABLE.set_axis([f"{chr(97 + j % 26)}{chr(97 + j // 26)}q" for j in range(33)], axis=1)
    table["aaq"] = ["lost", *table.aaq[1:]]
    page = Page({"a.csv": table.to_csv(index=False)})
    assert "is not a number" in page.reading.fault and "aaq" in page.reading.shown.cells
    page.point("baq", "first")
    assert page.reading.required().features.names[0] == "baq"


def test_each_file_of_rankings_has_its_own_menu():
    scores = pd.DataFrame(RNG.random((40, 4)), columns=[f"fold{i}" for i in range(4)])
    scores.insert(0, "feature", [f"g{j}" for j in range(40)])
    page = Page(dict.fromkeys(("one.csv", "two.csv"), scores.to_csv(index=False)))
    page.set("values of two.csv", "p-values")
    page.set("confirmed file_values", [0])
    assert page.choices == {"file_values": ["one.csv=scores", "two.csv=p-values"]}
    assert not questions.is_waiting(page.reading)


def test_a_question_can_be_confirmed_as_shown(page):
    assert [guess.choice for guess in page.reading.guesses if guess.doubt] == ["target"]
    page.set("confirmed target", [0])
    assert page.choices == {"target": "Futter"}
    assert not any(guess.doubt for guess in page.reading.guesses)


def test_days_can_be_called_batches():
    table = TABLE.drop(columns=["Ort", "Gris"]).assign(Tag=[f"d{i % 8}" for i in range(48)])
    table.iloc[:, :30] += 2 * RNG.normal(size=(8, 30))[np.arange(48) % 8]
    page = Page({"a.csv": table.to_csv(index=False)}, target="Futter")
    assert "batch" in [getattr(part, "data-point", None) for part in page.parts()]
    page.point("Tag", "batch")
    data = page.reading.required()
    assert data.groups is None and roles_of(data, Settings())["Tag"] == "batch"
    assert not questions.is_waiting(page.reading)


def test_an_unticked_test_file_is_removed_and_not_trained_on():
    halves = {"a.csv": TABLE[::2].to_csv(index=False), "b.csv": TABLE[1::2].to_csv(index=False)}
    page = Page(halves, target="Futter")
    page.choose("test_files", ["b.csv"])
    assert page.reading.required().test.sum() == 24
    page.choose("test_files", [])
    data = page.reading.required()
    assert (len(data.samples), data.test) == (24, None)


def test_a_wrong_test_file_is_shown_beside_the_data():
    page = Page({"a.csv": TABLE.to_csv(index=False), "(test)/b.csv": "x\n"})
    assert any("b.csv cannot be used" in part for part in page.parts() if isinstance(part, str))
    page.choose("ignored_files", ["(test)/b.csv"])
    assert page.reading.fault is None
