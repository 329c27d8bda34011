import io
import json
import zipfile

from click.testing import CliRunner

from labeling.gold import commands
from labeling.intake.commands import import_paths
from labeling.reading.choices import Choices

# Model-written, each with something that file formats tend to mangle.
AWKWARD = [
    "👩🏽‍💻 &amp;  two\r\nlines on Acme Corp 🎉",
    '=HYPERLINK("secretword";"x")',
    "@someone thanks",
    "'=already quoted",
    "-1",
    "+ plus",
    "\tNA",
    "null",
    "0012345",
    '  spaced "quotes"; <b>{{ x }}</b> ',
    "<r>rich <t>& text</r>",
    "bare\rreturn, _x000D_ and \x07 and \u2028 separator",
    "مرحبا بالعالم",
]


def run(command, *arguments):
    result = CliRunner().invoke(getattr(commands, command), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def export(study, folder, *options):
    run("export", study.slug, folder, *options)
    return folder


def import_into(name, *paths):
    return import_paths(name, list(paths), Choices())


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def zip_of(response):
    assert response.status_code == 200
    return zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content)))
