"""A comparison's table as CSV, LaTeX and plain text."""

import csv
import io
from collections.abc import Callable

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from labeling.compare.report import report, share_name
from labeling.models import Comparison

LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " ", "\r": " "}
)


def table(comparison: Comparison) -> list[list[str]]:
    """A header, and a row for each method at each share. No cell starts with a user's text, so none is a formula."""
    methods = report(comparison)["methods"]
    labels = list(methods[0]["label_f1"]) if methods else []
    tests = comparison.tests if len(comparison.tests) > 1 else []
    rows = [["method", "share", "labels", "F1", "spread", "accuracy"]]
    rows[0] += [*(f"F1 {label}" for label in labels), *(f"F1 on {test}" for test in tests), "seconds"]
    for method in methods:
        for result in method["curve"]:
            scores = [result["f1"], result["spread"], result["accuracy"], *result["label_f1"].values()]
            points = ["" if score is None else f"{score:.1f}" for score in scores + result["test_f1"][: len(tests)]]
            size = [share_name(result["share"]), str(result["labels"])]
            rows.append([method["name"], *size, *points, f"{result['seconds']:.2f}"])
    return rows


def as_csv(rows: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def as_latex(rows: list[list[str]]) -> str:
    header, *body = (" & ".join(cell.translate(LATEX_ESCAPES) for cell in row) + r" \\" for row in rows)
    opening = ["% Needs \\usepackage{booktabs}", rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}", r"\toprule"]
    return "\n".join([*opening, header, r"\midrule", *body, r"\bottomrule", r"\end{tabular}", ""])


def as_text(rows: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "".join("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) + "\n" for row in rows)


DOWNLOADS: dict[str, tuple[Callable[[list[list[str]]], str], str]] = {
    "csv": (as_csv, "text/csv"),
    "tex": (as_latex, "application/x-tex"),
}


def download(comparison: Comparison, extension: str) -> HttpResponse:
    write, content_type = DOWNLOADS[extension]
    disposition = content_disposition_header(True, f"{comparison.study.slug}-methods.{extension}") or ""
    headers = {"Content-Type": f"{content_type}; charset=utf-8", "Content-Disposition": disposition}
    return HttpResponse(write(table(comparison)), headers=headers)
