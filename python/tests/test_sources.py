"""Which edits change the digests that identify a plugin's results."""

import shutil

import pytest

from bolab._plugin import sources


@pytest.mark.parametrize(
    ("module", "addition", "outdates"),
    [
        ("peers/_hebo.py", '\n# A comment.\n"""A docstring."""\n', False),
        ("peers/_ax.py", "x = 1\n", False),
        ("_plugin/acquisition.py", "x = 1\n", False),
        ("peers/_hebo.py", "x = 1\n", True),
        ("peers/_table.py", "x = 1\n", True),
        ("_plugin/randomness.py", "x = 1\n", True),
        ("_plugin/arrays.py", "x = 1\n", True),
    ],
)
def test_a_peer_is_known_by_the_code_that_it_uses(tmp_path, monkeypatch, module, addition, outdates):
    before = sources.adapter_digest("peers._hebo", "_plugin.optimizer")
    copy = shutil.copytree(sources._PACKAGE, tmp_path / "bolab", ignore=shutil.ignore_patterns("bin", "__pycache__"))
    (copy / module).write_text((copy / module).read_text() + addition)
    monkeypatch.setattr(sources, "_PACKAGE", copy)
    assert (sources.adapter_digest("peers._hebo", "_plugin.optimizer") != before) == outdates


def test_an_authors_module_is_known_by_its_code_and_docstrings(tmp_path):
    def digest(name: str, text: str) -> str:
        (tmp_path / name).write_text(text)
        return sources._digest([tmp_path / name])

    texts = "x = 0", "x = 0.0", "x = None", "x = ''", '"""A prompt."""\nx = 0', "not python ("
    digests = [digest(f"{i}.py", text) for i, text in enumerate(texts)]
    assert len(set(digests)) == len(texts)
    assert digest("commented.py", "# One.\n\nx=0  # two\n") == digests[0]
