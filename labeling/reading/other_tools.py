"""Exports of doccano and Label Studio, as a row for each label."""

from collections.abc import Iterator
from typing import Any

from labeling.reading.column_names import named

Json = dict[str, Any]

# A span's tag is a label where the study has that label, and otherwise the entity's concept.
SPAN_TAG = "span tag"
_CLASS_KEYS = ("label", "labels", "cats")
_DOCCANO_TAGS = (*_CLASS_KEYS, "entities")


def is_doccano(item: Json) -> bool:
    """Many files list names under "entities", or tags beside their label. Only spans make those doccano's."""
    if not isinstance(item.get("text", item.get("data")), str):
        return False
    has_classes = not _own_label(item) and any(isinstance(item.get(key), list) for key in _CLASS_KEYS)
    has_relations = isinstance(item.get("entities"), list) and "relations" in item
    return has_classes or has_relations or any(map(_is_span, _tags(item, _DOCCANO_TAGS)))


def _own_label(item: Json) -> str:
    """The key of a label that is a single value."""
    has_classes = isinstance(item.get("label"), list) and not any(map(_is_span, item["label"]))
    keys = () if has_classes else ("label", "sentiment", "polarity")
    return next((key for key in keys if isinstance(item.get(key), str | int | float)), "")


def _tags(item: Json, keys: tuple[str, ...]) -> list[Any]:
    return [tag for key in keys if isinstance(item.get(key), list) for tag in item[key]]


def _is_span(tag: Any) -> bool:
    if isinstance(tag, dict):
        return "start_offset" in tag or {"start", "labels"} <= tag.keys()
    return isinstance(tag, list) and len(tag) > 2 and isinstance(tag[0], int)


def from_doccano(item: Json) -> Iterator[Json]:
    """Also Label Studio's JSON-MIN, whose spans look the same."""
    own = _own_label(item)
    read = (*_DOCCANO_TAGS, own, "data", "relations", "Comments")
    tweet = {key: value for key, value in item.items() if key not in read}
    tweet["text"] = item.get("text", item.get("data"))
    classes = [item[own]] if own else [tag for tag in _tags(item, _CLASS_KEYS) if not isinstance(tag, list | dict)]
    for label in classes or [""]:
        yield tweet | {own or "label": label}
    for tag in _tags(item, _DOCCANO_TAGS):
        if isinstance(tag, list):
            yield tweet | _span(tweet["text"], *tag[:3])
        elif isinstance(tag, dict) and "start_offset" in tag:
            yield tweet | _span(tweet["text"], tag["start_offset"], tag["end_offset"], tag["label"])
        elif isinstance(tag, dict) and "labels" in tag:
            yield tweet | _studio_span(tweet["text"], tag)


def is_label_studio(item: Json) -> bool:
    return isinstance(item.get("data"), dict) and not item.keys().isdisjoint(
        ("annotations", "completions", "predictions")
    )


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
