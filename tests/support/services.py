"""Stand-ins for a model's server and for Label Studio, and a campaign for them to answer."""

import json
import re
from itertools import count

from support.label_studio_server import result
from support.local_server import LocalServer

from votewise import Campaign


def reviews(n=12, budget=100, **settings):
    """Odd items are good films, and their class is yes."""
    texts = [f"a {'good' if number % 2 else 'dull'} film, number {number}" for number in range(n)]
    items = {"item": [f"i{number}" for number in range(n)], "text": texts}
    settings = {"classes": ["no", "yes"], "features": "tfidf"} | settings
    return Campaign(items, budget=budget, **settings)


def truth(text):
    return "yes" if "good" in text else "no"


def completion(content, tokens=(100, 5)):
    body = {"choices": [{"message": {"role": "assistant", "content": content}}]}
    if tokens:
        body["usage"] = {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]}
    return 200, body


def text_of(request):
    return json.loads(request.body["messages"][-1]["content"].partition("\n")[0])["text"]


class ModelServer(LocalServer):
    """Plays `script` first, a reply or a function a call, and then leaves it to `answer`."""

    def __init__(self):
        super().__init__()
        self.script = []

    def answer(self, request):
        return completion(json.dumps({"label": truth(text_of(request))}))

    def reply(self, request):
        if request.path != "/v1/chat/completions":
            return super().reply(request)
        try:
            step = self.script.pop(0)
        except IndexError:
            step = self.answer
        return step(request) if callable(step) else step

    @property
    def texts(self):
        return list(map(text_of, self.received))


class StudioServer(LocalServer):
    """The part of Label Studio that the connector uses, as the real one was seen to behave."""

    TOKEN = "header.personal-access.signature"

    def __init__(self):
        super().__init__()
        self.projects, self.tasks = {}, {}
        self.accounts, self.access, self.is_down = 2, "access-1", False
        self._ticks = count(1)

    def add_project(self, labels, fields=("text",)):
        number = len(self.projects) + 1
        inputs = [{"value": name} for name in fields]
        self.projects[number] = {
            "id": number,
            "created_at": f"{self.port}-{number}",
            "parsed_label_config": {
                "label": {"type": "Choices", "labels": labels, "inputs": inputs}
            },
        }
        return self.projects[number]

    def add_task(self, data, meta=None):
        task = {"id": next(self._ticks), "data": data, "meta": meta or {}, "overlap": 1}
        self.tasks[task["id"]] = task
        task["annotations"] = []
        self.touch(task)
        return task

    def queue(self, user):
        unlabeled = (task for task in self.tasks.values() if not task["is_labeled"])
        return [t for t in unlabeled if all(a["completed_by"] != user for a in t["annotations"])]

    def annotate(self, task, user, label=None, cancelled=False):
        annotation = {
            "id": (tick := next(self._ticks)),
            "updated_at": f"{tick:09}",
            "completed_by": user,
            "was_cancelled": cancelled,
            "result": [] if cancelled else result(label or truth(task["data"]["text"])),
        }
        task["annotations"].append(annotation)
        self.touch(task)
        return annotation

    def touch(self, task):
        done = {a["completed_by"] for a in task["annotations"] if not a["was_cancelled"]}
        task["is_labeled"] = len(done) >= task["overlap"]
        task["updated_at"] = f"{next(self._ticks):09}"

    def reply(self, request):
        if self.is_down:
            return 502, "Bad gateway"
        if request.path == "/api/token/refresh/":
            is_valid = request.body["refresh"] == self.TOKEN
            return (200, {"access": self.access}) if is_valid else (401, {"detail": request.body})
        if request.headers.get("authorization") not in (f"Bearer {self.access}", "Token legacy"):
            return 401, {"detail": "Authentication credentials were not provided."}
        match request.method, *request.path.strip("/").split("/")[1:]:
            case "GET", "users":
                return 200, [{"id": number + 1} for number in range(self.accounts)]
            case "POST", "projects":
                labels = re.findall('<Choice value="([^"]*)"', request.body["label_config"])
                return 201, self.add_project(labels)
            case "GET", "projects", number if int(number) in self.projects:
                return 200, self.projects[int(number)]
            case "POST", "projects", _, "import":
                return 201, {"task_count": len([self.add_task(**task) for task in request.body])}
            case "PATCH", "tasks", number:
                self.tasks[int(number)] |= request.body | {"updated_at": f"{next(self._ticks):09}"}
                return 200, {}
            case "GET", "tasks":
                return self._page(request.query)
        return 404, {"detail": "Not found."}

    def _page(self, query):
        tasks = list(self.tasks.values())
        submitted = sum(not a["was_cancelled"] for task in tasks for a in task["annotations"])
        if "updated_at" in query["query"]:
            tasks.sort(key=lambda task: task["updated_at"], reverse=True)
        start = (int(query["page"]) - 1) * 100
        if start and start >= len(tasks):
            return 404, {"detail": "Invalid page."}
        totals = {"total": len(tasks), "total_annotations": submitted}
        return 200, totals | {"tasks": tasks[start : start + 100]}
