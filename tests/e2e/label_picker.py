"""A script for the stand-in that follows a plan of labels, seeing nothing but each request.

It shows that the right element is offered and that the choice is carried out. It says nothing
about how well Jev chooses.
"""
import dataclasses
import re
from typing import Any, Optional

from stand_in import Json


@dataclasses.dataclass
class Do:
    """One step. `label` is a regular expression for the description of an option."""

    operation: str
    label: str = ""
    value: str = "none"
    then: str = ""  # The label of a follow-up choice: a key, an option or a place to drop.
    irreversible: float = 0


@dataclasses.dataclass
class Picker:
    plan: list[Do]
    done: str = "(?!)"  # A regular expression for the page, like `login`, `blocked` and `error`.
    fields: dict[str, str] = dataclasses.field(default_factory=dict)
    login: str = "(?!)"
    blocked: str = "(?!)"
    error: str = "(?!)"
    scores: Json = dataclasses.field(default_factory=dict)  # Fixed answers, by question id.

    def next_step(self, history: list[str]) -> Do:
        steps = list(self.plan)
        for line in history:
            if steps and "not done" not in line and "dismissed" not in line:
                label = steps[0].label.split(".*")[0]
                if re.search(label, line) and (label or line.startswith(steps[0].operation)):
                    steps.pop(0)
        return steps[0] if steps else Do("none")

    def __call__(self, request: Json) -> Json:
        state, questions = request["state"], request["questions"]
        step = self.next_step(state.get("history", []))
        page = "\n".join([*map(str, state.get("page", {}).values()), *state.get("elements", [])])
        answers: Json = {"operation": step.operation, "value": step.value,
                         "irreversible": step.irreversible}
        for name in ("done", "login", "blocked", "error"):
            answers[name] = float(bool(re.search(getattr(self, name), page)))
        answers["done_strict"] = answers["answer"] = answers["done"]
        for name, question in questions.items():
            if name.startswith("require_"):
                wanted = question["instructions"].split("? ", 1)[1]
                answers[name] = float(wanted in page)
            elif name.startswith("field_"):
                label = self.fields.get(name.removeprefix("field_"), "(?!)")
                answers[name] = pick(question, label) or "none"
            elif question["type"] == "choice" and name not in answers:
                found = pick(question, label_for(name, step))
                answers[name] = found or list(question["criteria"])[-1]
                answers["fits"] = float(found is not None)
        return {**answers, **self.scores}


def label_for(question: str, step: Do) -> str:
    if question == "section":  # A section lists its labels bare, each card's title first.
        return ".*".join(reversed(re.findall(r'"([^"]+)"', step.label))) + r"\b"
    return (step.label if question == "target" else step.then) or "(?!)"


def pick(question: Json, label: str) -> Optional[str]:
    options: dict[str, str] = question["criteria"]
    return next((name for name, text in options.items() if re.search(label, text or "")), None)


def spread(probabilities: dict[str, float]) -> dict[str, Any]:
    """A choice that is less than certain."""
    return {"type": "choice", "choice": max(probabilities, key=lambda name: probabilities[name]),
            "probabilities": probabilities, "confidence": 0.1}


def click(label: str, irreversible: float = 0) -> Do:
    return Do("click", f'"{label}"', irreversible=irreversible)


ENQUIRY_VALUES = {"guest": "Ada", "phone": "555 0100", "email": "ada@example.test",
                  "seating": "terrace", "extra": "flowers", "arrival": "19:30", "wishes": "Quiet"}
CHECKOUT_VALUES = {"name": "Ada <b>&", "street": "1 Rue d'Été", "country": "japan",
                   "delivery": "express", "card": "4242424242424242", "terms": "yes"}


def httpbin_form() -> Picker:
    return Picker([Do("type", "First name", "first"), click("submit")], '"firstname":',
                  {"first": "First name", "last": "Last name"})


def enquirer() -> Picker:
    labels = "Guest name", "Telephone", "E-mail", "Terrace", "Flowers", "Arrival", "Wishes"
    return Picker([Do("type", "Guest name", "guest"), click("Ask for a table")], "Received",
                  dict(zip(ENQUIRY_VALUES, labels)))


def shopper(product: str = "Desk lamp") -> Picker:
    """For the shop of browser_sites.py, with a `category` and CHECKOUT_VALUES."""
    labels = "Full name", "Street", "Country", "Express", "Card", "I agree"
    return Picker([Do("select", '"Category"', "category"), click("Apply filters"),
                   Do("click", f'"Add to cart" in "{product}"'), click("Checkout"),
                   Do("type", '"Full name"', "name"), click("Place order")],
                  "is confirmed", {**dict(zip(CHECKOUT_VALUES, labels)), "category": "Category"})


def assignments(values: dict[str, str]) -> list[str]:
    return [f"{name}={value}" for name, value in values.items()]
