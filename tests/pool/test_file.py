"""Pool files, as rewardlab writes them and as people save them."""

import pytest

from rewardlab.engine.errors import UsageError
from rewardlab.engine.pool.file import read_pool, write_pool
from rewardlab.engine.pool.modules import Module

AWKWARD = [
    '"""Doc."""\nx = \'\'\'a\'\'\' + """"b"""',
    "\n\nx = 1 + \\\n    2  \n\ty = '\\n\\d'\\",
    "# é 鍵 🔑 \u2028 \x0c \x00 \x7f \ufeff\n",
    "[modules.other]\nsource = 1\n",
    "a\rb\n",
]
TEXT = "format = 1\n\n[modules.door]\nlocked = true\nsource = '''\nx = 1\ny = 2\n'''\n"


def test_a_pool_comes_back_without_what_it_earned(tmp_path):
    pool = tuple(Module(name=f"m{n}", source=s, description=s) for n, s in enumerate(AWKWARD))
    pool += (Module(name="a", source="", inputs=("obs",), locked=True, off=True, fixed_weight=0.1),)
    earned = {"uses": 3, "weight": 0.5, "model_credit": 0.2, "correlation_credit": -0.4}
    write_pool(tmp_path / "pool.toml", tuple(each.model_copy(update=earned) for each in pool))
    assert read_pool(tmp_path / "pool.toml") == pool


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.removeprefix("format = 1").rstrip(),
        "# Mine.\n" + TEXT.replace("modules.door", 'modules."Door!"'),
    ],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, text):
    (path := tmp_path / "pool.toml").write_bytes(text.encode())
    assert read_pool(path) == (Module(name="door", locked=True, source="x = 1\ny = 2\n"),)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "1 to 64 tables"),
        (TEXT.replace("format = 1", "format = 2"), "Upgrade"),
        (TEXT.replace("format = 1", 'format = "1"'), "Write format = 1"),
        (TEXT.replace("locked", "lock"), r"modules.door\].*locked"),
        (TEXT.replace("locked = true", "fixed_weight = nan"), "fixed_weight"),
        (TEXT.replace("door", '"?"'), "needs a letter"),
        (TEXT + "[modules.Door]\nsource = ''", "differ only in case"),
        ("[modules.door]", "source"),
        (TEXT[:-5], "isn't valid TOML"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, problem):
    (path := tmp_path / "pool.toml").write_text(text)
    with pytest.raises(UsageError, match=problem):
        read_pool(path)


def test_another_file_is_replaced_only_by_force(tmp_path):
    (path := tmp_path / "pool.toml").write_text(TEXT)
    pool = (Module(name="key", source="x = 1\n"),)
    with pytest.raises(UsageError, match="--force"):
        write_pool(path, pool)
    assert path.read_text() == TEXT
    write_pool(path, pool, force=True)
    write_pool(path, pool)
    assert read_pool(path) == pool
