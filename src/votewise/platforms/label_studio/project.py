"""A Label Studio project that asks a campaign's question."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self
from xml.etree.ElementTree import Element, SubElement, tostring

from votewise.campaign.spec import Spec
from votewise.core.errors import InputError
from votewise.core.spelling import label_key
from votewise.platforms.label_studio.client import Client, NotFoundError

_LONGEST_TITLE = 50


@dataclass(frozen=True)
class Project:
    """`control` names the choice that is the vote, and `fields` the data that a task must have.

    `key` tells it from a project with the same number on another server.
    """

    id: int
    key: str
    control: str
    fields: list[str]
    skips_take_a_turn: bool

    @classmethod
    def create(cls, client: Client, spec: Spec, title: str) -> Self:
        settings = {
            "title": title[:_LONGEST_TITLE],
            "description": "votewise adds the tasks, a few at a time. Use Label All Tasks.",
            "label_config": _label_config(spec.choices),
            "expert_instruction": html.escape(spec.instructions).replace("\n", "<br>"),
            "show_instruction": bool(spec.instructions),
            "enable_empty_annotation": False,
        }
        return cls._of(client.call("POST", "/api/projects/", settings), spec)

    @classmethod
    def find(cls, client: Client, spec: Spec, number: int) -> Self | None:
        try:
            return cls._of(client.call("GET", f"/api/projects/{number}/"), spec)
        except NotFoundError:
            return None

    @classmethod
    def _of(cls, project: dict[str, Any], spec: Spec) -> Self:
        controls = project["parsed_label_config"] or {}
        classes = set(map(label_key, spec.classes))
        fitting = [
            name
            for name, control in controls.items()
            if control["type"] == "Choices" and classes <= set(map(label_key, control["labels"]))
        ]
        if len(fitting) != 1:
            raise InputError(
                f"Project {project['id']} needs exactly one <Choices> that offers all of: "
                f"{', '.join(map(str, spec.classes))}. It has {len(fitting)}. Change its labeling "
                "interface, or give --project new."
            )
        inputs = (shown["value"] for control in controls.values() for shown in control["inputs"])
        return cls(
            project["id"],
            f"{project['id']} {project['created_at']}",
            fitting[0],
            list(dict.fromkeys(inputs)),
            project.get("skip_queue", "REQUEUE_FOR_OTHERS") != "REQUEUE_FOR_OTHERS",
        )


def _label_config(answers: Sequence[Any]) -> str:
    view = Element("View")
    SubElement(view, "Text", name="text", value="$text")
    choices = SubElement(
        view, "Choices", name="label", toName="text", choice="single-radio", required="true"
    )
    for answer in map(str, answers):
        choice = SubElement(choices, "Choice", value=answer)
        if "$" in answer:
            # Label Studio would read $5 as a variable. It shows the value, and stores the alias.
            choice.attrib |= {"value": answer.replace("$", "\uff04"), "alias": answer}
    return tostring(view, encoding="unicode")
