import subprocess
import sys
from pathlib import Path

import nltk
import pytest

from learning.methods import METHODS, MethodUnavailable, nltk_data


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(nltk_data, "folders", lambda: [tmp_path])
    return tmp_path


def test_listing_the_methods_loads_no_learning_library():
    script = (
        "import sys; from learning.methods import METHODS; [method.obstacle() for method in METHODS.values()];"
        "print({'sklearn', 'nltk', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_data_is_sought_where_nltk_seeks_it():
    assert nltk_data.folders() == [Path(folder) for folder in nltk.data.path]


def test_without_its_data_a_method_is_refused_with_the_command_that_adds_it(empty_folder):
    with pytest.raises(MethodUnavailable, match="goldfinch fetch-nltk"):
        METHODS["svm"].build((-1, 1))
    assert METHODS["perceptron"].obstacle() is None


def test_data_that_nltk_would_refuse_is_named(empty_folder):
    (empty_folder / "corpora").mkdir(mode=0o755)
    for corpus in nltk_data.CORPORA:
        (empty_folder / "corpora" / f"{corpus}.zip").touch(mode=0o644)
    assert nltk_data.obstacle() is None
    (empty_folder / "corpora" / "wordnet.zip").chmod(0o664)
    assert f"chmod -R go-w {empty_folder}" in nltk_data.obstacle()


def test_methods_without_the_flag_never_import_nltk():
    script = (
        "import sys; from learning.methods import METHODS\n"
        "for method in METHODS.values():\n"
        "    if not method.needs_nltk: method.build((-1, 1)).fit(['so bad', 'so good'], [0, 1]).predict(['good'])\n"
        "print('nltk' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_english_lexicons_are_not_offered_for_other_languages():
    assert [name for name, method in METHODS.items() if method.obstacle("es")] == ["lexicon", "rules"]
