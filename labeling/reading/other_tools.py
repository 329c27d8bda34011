"""Exports of doccano and Label Studio, as a row for each label."""

from collections.abc import Iterator
from typing import Any

from labeling.reading.columns import named

Json = dict[str, Any]

# A span's tag is a label where the study has that label, and otherwise the entity's concept.
SPAN_TAG = "span tag"
_DOCCANO_TAGS = ("label", "labels", "cats", "entities")


def is_doccano(item: Json) -> bool:
    has_text = isinstance(item.get("text", item.get("data")), str)
    return has_text and any(isinstance(item.get(key), list) for key in _DOCCANO_TAGS)


def from_doccano(item: Json) -> Iterator[Json]:
    """Also Label Studio's JSON-MIN, whose spans look the same."""
    tweet = {key: value for key, value in item.items() if key not in (*_DOCCANO_TAGS, "data", "relations", "Comments")}
    tweet["text"] = item.get("text", item.get("data"))
    tags = [tag for key in _DOCCANO_TAGS if isinstance(item.get(key), list) for tag in item[key]]
    classes = [tag for tag in tags if not isinstance(tag, list | dict)]
    for label in classes or [item["label"] if isinstance(item.get("label"), str) else ""]:
        yield tweet | {"label": label}
    for tag in tags:
        if isinstance(tag, list):
            yield tweet | _span(tweet["text"], *tag[:3])
        elif isinstance(tag, dict) and "start_offset" in tag:
            yield tweet | _span(tweet["text"], tag["start_offset"], tag["end_offset"], tag["label"])
        elif isinstance(tag, dict) and "labels" in tag:
            yield tweet | _studio_span(tweet["text"], tag)


def is_label_studio(item: Json) -> bool:
    return isinstance(item.get("data"), dict) and ("annotations" in item or "completions" in item)


def from_label_studio(task: Json) -> Iterator[Json]:
    """Predictions, drafts and cancelled annotations are nobody's answer, and are not read."""
    answers = [
        (_annotator(annotation), result)
        for annotation in task.get("annotations") or task.get("completions") or []
        if not annotation.get("was_cancelled")
        for result in annotation.get("result", [])
    ]
    # Labels among the task's data were uploaded with it, often by a model.
    tweet = {f"data.{key}" if key in ("label", "annotator") else key: value for key, value in task["data"].items()}
    shown = [result.get("to_name", "").lstrip("$") for _, result in answers]
    text_key = named("text", list(tweet)) or next((key for key in [*shown, *tweet] if key in tweet), "")
    tweet |= {"text": tweet.pop(text_key, "")} | ({} if named("id", list(tweet)) else {"id": task.get("id")})
    yield tweet | {"annotator": "", "label": ""}
    regions = {result.get("id"): result["value"] for _, result in answers if "labels" in result.get("value", {})}
    for annotator, result in answers:
        value, vote = result.get("value", {}), tweet | {"annotator": annotator}
        if "start" in value:
            vote |= _studio_span(tweet["text"], regions.get(result.get("id"), {}) | value)
        for label in value.get("choices") or ([""] if "start" in value else []):
            yield vote | {"label": label}


def _annotator(annotation: Json) -> Any:
    person = annotation.get("completed_by") or "unknown"
    return person.get("email") or person.get("id") if isinstance(person, dict) else person


def _studio_span(text: str, value: Json) -> Json:
    span = _span(text, value["start"], value["end"], (value.get("labels") or [""])[0])
    return span | {"target": value.get("text") or span["target"]}


def _span(text: str, start: int, end: int, tag: str) -> Json:
    return {"target": text[start:end] or "?", "start": start, "end": end, SPAN_TAG: tag}
