"""A release's dataset card and guidelines, in Markdown."""

import json
import re
from typing import Any

from django.template.loader import render_to_string

from labeling.gold.export.cases import LEVELS
from labeling.gold.export.options import Options
from labeling.gold.export.tables import Kind, Row, Table, tables_for
from labeling.gold.releases.derived import split_name
from labeling.gold.rules import MEANINGS
from labeling.models import NOT_THIS_ENTITY, Study
from labeling.studies.guidelines import examples_of

_DTYPES = {Kind.TEXT: "string", Kind.INTEGER: "int64", Kind.NUMBER: "float64", Kind.FLAG: "bool"}
_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~!]")


def card_for(summary: Row, figures: Row, options: Options) -> str:
    gold = summary["gold"]
    context = {
        "title": _as_text(summary["name"]) or "Gold labels",
        "summary": summary,
        "figures": figures,
        "options": options,
        "meaning": MEANINGS[options.rule],
        "simulated": sum(annotator["simulated"] for annotator in summary["annotators"]),
        "labels": [(_as_text(name), gold["tweets"][name], gold["targets"][name]) for name in gold["tweets"]],
    }
    return _front_matter(summary, figures, options) + render_to_string("gold/card.md", context)


def guidelines_for(study: Study) -> str:
    parts = [study.guidelines.latest().text.strip()]
    if examples := list(examples_of(study)):
        parts.append("## Examples")
    for example in examples:
        question = example.question
        about = f" for {_as_text(question.entity.name)}" if question.entity else ""
        label = _as_text(example.label.name if example.label else NOT_THIS_ENTITY)
        parts += [f"> {_as_text(question.tweet.text)}", f"**{label}**{about}. {_as_text(example.reason)}".strip()]
    return "\n\n".join(parts) + "\n"


def _as_text(words: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(words.split()))


def _front_matter(summary: Row, figures: Row, options: Options) -> str:
    """Tells the `datasets` library which files make each configuration, and every column's type."""
    tables = tables_for(options, [label["name"] for label in summary["labels"]])
    files = {
        level: {split: split_name(level, split) for split, size in figures["splits"][level].items() if size}
        for level in LEVELS
    }
    for name in ("entities", "disputed", "votes"):
        files[name] = {"train": f"{name}.jsonl"} if summary["files"][f"{name}.jsonl"]["rows"] else {}
    configs: list[Row] = [
        {"config_name": name, "data_files": [{"split": split, "path": path} for split, path in paths.items()]}
        for name, paths in files.items()
        if paths
    ]
    configs[0]["default"] = True
    features = [{"config_name": name, "features": _features(tables[name])} for name in files if files[name]]
    lines = [f"language: {_yaml([summary['settings']['language'].split('-')[0]])}"]
    lines += ['task_categories: ["text-classification"]', "configs:", *(f"- {_yaml(one)}" for one in configs)]
    lines += ["dataset_info:", *(f"- {_yaml(one)}" for one in features)]
    return "\n".join(["---", *lines, "---", ""])


def _features(table: Table) -> list[Row]:
    features: list[Row] = []
    for column, kind in table.columns.items():
        if kind == Kind.SPANS:
            features.append({"name": column, "list": {"list": "int64"}})
        elif kind in _DTYPES:
            features.append({"name": column, "dtype": _DTYPES[kind]})
        else:
            dtype = "int64" if kind == Kind.COUNTS else "float64"
            features.append({"name": column, "struct": [{"name": k, "dtype": dtype} for k in table.keys_of(column)]})
    return features


def _yaml(value: Any) -> str:
    """JSON is YAML, as long as characters beyond U+FFFF are not escaped as surrogate pairs."""
    return json.dumps(value, ensure_ascii=False)
