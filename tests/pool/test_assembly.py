"""An assembled reward pays what its modules pay alone (MLREF's Eq. 1), and comes apart again."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rewardlab.engine.pool.assembly import WHOLE_FILE, assemble, reconcile, take_apart, without
from rewardlab.engine.pool.modules import Module, by_name, usable_name
from rewardlab.engine.reward.program import RewardProgram
from rewardlab.engine.reward.shaper import unpack
from rewardlab.engine.reward.static import SIGNATURE

COUNT = "state['n'] = state.get('n', 0) + 1"


def file(above, *body, below=""):
    """`@K` is a number that differs between modules. The body's last line is what it pays."""
    *lines, last = body
    lines.append(last if last.startswith("return") else f"return {last}, state")
    return f"{above}\n\ndef {SIGNATURE}:\n" + "".join(f"    {line}\n" for line in lines) + below


HELPER = "def size():\n    return @K"
SOURCES = {
    "constant": file("size = @K  # é", "len('é') * size"),
    "helper": file(HELPER, "size()"),
    "same helper, other global": file("K = @K\ndef size():\n    return K", "size()"),
    "same helper": file("def size():\n    return 2", "size() * @K"),
    "same helper, other builtin": file("def size():\n    return abs(-2)", "size()"),
    "own builtins": file(
        "sum = @K\ndef abs(x):\n    return 9\ndef size():\n    return abs(-2)", "size() + sum"
    ),
    "own np": file("np = math = @K", "np + math"),
    "given np": file("", "np.float64(@K) + math.floor(2.5)"),
    "mutable global": file("import re; seen = []", "seen.append(@K)", "len(seen)"),
    "mutable default": file("def size(*, s=[]):\n    s.append(1)\n    return len(s)", "size()"),
    "attribute of a helper": file(
        "def size():\n    pass", "size.n = getattr(size, 'n', 0) + @K", "size.n"
    ),
    "attribute of reward_fn": file(
        "", "reward_fn.n += @K", "reward_fn.n", below="reward_fn.n = 0\n"
    ),
    "global": file("K = size = 0", "global K, size", "K += @K", "size += K", "size"),
    "global made in a call": file(
        "", "size", below="def fill():\n    global size\n    size = @K\nfill()\n"
    ),
    "table filled later": file("K = {0: {}}", "K[0][1]", below="K[0][1] = @K\n"),
    "nonlocal": file(
        "size = 1",
        "size = @K",
        "def more():",
        "    nonlocal size",
        "    size += 1",
        "more()",
        "size",
    ),
    "keyword call": file("size = @K\ndef K(size=size):\n    return size", "K(size=2) + K()"),
    "class": file(
        "size = @K\nclass K:\n    size = size + 1\n    def K(self):\n        return size",
        "K.size * K().K()",
    ),
    "dataclass": file(
        '"""Doc."""\nfrom __future__ import annotations\nfrom dataclasses import dataclass\n'
        "size = 1\n@dataclass\nclass K:\n    size: Unknown = @K",
        "K(size=2).size + K().size",
    ),
    "comprehension": file("size = [@K, 1]", "max([size for size in size if (K := size)]) + K"),
    "import as": file("from math import sqrt as size\nimport operator as K", "K.neg(size(@K))"),
    "import from": file("from math import floor, pi", "floor(pi * @K)"),
    "import of the same name": file("from numpy import ceil as floor", "floor(@K + 0.5)"),
    "dotted import": file("import collections.abc", "@K * isinstance({}, collections.abc.Sized)"),
    "global like a library": file("collections = @K", "collections"),
    "library like a module": file("import time", "@K * bool(time.time())"),
    "star": file("from math import *", "pow(@K, 2) + floor(e)"),
    "builtin that a star hides": file("", "pow(@K, 2, 5)"),
    "f-strings": file("size = @K", "len(f'{size=}' f\"{size:>{size}}\" f'''\n{size}''')"),
    "except and match": file(
        "try:\n    1 / 0\nexcept Exception as K:\n    n = len(K.args)\n"
        "match @K:\n    case size:\n        pass",
        "size + n",
    ),
    "helper like a module": file("def door():\n    return @K\ntime = 2", "door() * time"),
    "local like a module": file("", "door = time = @K", "door + time"),
    "local like a new name": file("size = @K", "door_size = time_size = 7", "size + door_size"),
    "names of the total": file("step = paid = parts = @K", "step + paid + parts"),
    "state": file("", COUNT, "state['n'] * @K"),
    "fresh state": file("", "return state.get('n', 0), {'n': state.get('n', 0) + @K}"),
    "components": file("", COUNT, "return [state['n'], state, {'door': @K}]"),
    "task's reward": file("", "reward * @K + action"),
    "lambda": "reward_fn = lambda *given: (@K, given[-1])",
    "wrapped": file(
        "", "@K", below="K = reward_fn\ndef reward_fn(*a):\n    return K(*a)[0] + 1, {}\n"
    ),
    "tried out": file(
        "",
        "@K",
        below="K = reward_fn(*[0] * 6, {})\nassert K\nif __name__ == '__main__':\n    1 / 0\n",
    ),
    "windows": file(HELPER, "size()").replace("\n", "\r\n"),
}
SOURCES["assembled"] = assemble(
    [
        Module(name="door", source=SOURCES["state"].replace("@K", "11"), weight=0.5),
        Module(name="size", source=SOURCES["helper"].replace("@K", "13"), weight=2),
    ],
    replaces=False,
)


def pool_of(*kinds, weights=(0.5, 2.0, 1e-05, 3.0)):
    named = zip(("door", "time", "size", "key"), kinds, weights, (3, 4, 5, 6), strict=False)
    return tuple(
        Module(name=name, source=SOURCES[kind].replace("@K", str(k)), weight=weight)
        for name, kind, weight, k in named
    )


def pays(source):
    reward_fn, state, paid = RewardProgram(source).instantiate(), {}, []
    for step in range(3):
        amount, state = unpack(reward_fn(None, step, 0.25 * step, False, False, {}, state))
        paid.append(amount)
    return paid


def assert_adds_up(pool, replaces):
    source, alone = assemble(pool, replaces), [pays(module.source) for module in pool]
    weighted = [
        sum(m.weight * paid[t] for m, paid in zip(pool, alone, strict=True)) for t in range(3)
    ]
    expected = pytest.approx([0.25 * t * (not replaces) + weighted[t] for t in range(3)])
    assert pays(source) == expected
    apart = take_apart(source)
    assert apart.replaces == replaces
    assert [(m.name, m.weight) for m in apart.modules] == [(m.name, m.weight) for m in pool]
    assert [pays(module.source) for module in apart.modules] == alone
    assert pays(assemble(*apart)) == expected
    assert pays(without(source, "door")) == pays(assemble(pool[1:], replaces))


def test_eq_1_is_a_weighted_sum_with_a_component_for_each_module():
    pool = (*pool_of("constant", "state"), Module(name="idle", source="1 / 0"))
    reward_fn = RewardProgram(assemble(pool, replaces=False)).instantiate()
    # 1 + 0.5 * 3 + 2 * 4
    paid = (10.5, {"door": {}, "time": {"n": 1}}, {"door": 1.5, "time": 8.0})
    assert reward_fn(None, 0, 1.0, False, False, {}, {}) == paid


@pytest.mark.parametrize("kind", SOURCES)
def test_two_of_a_kind_keep_apart(kind):
    assert_adds_up(pool_of(kind, kind), replaces=False)


@pytest.mark.parametrize(
    "kinds",
    [
        ("same helper, other builtin", "own builtins"),
        ("own np", "given np"),
        ("star", "builtin that a star hides"),
        ("global like a library", "dotted import"),
        ("import from", "import of the same name"),
    ],
)
def test_a_module_changes_no_name_that_another_borrows(kinds):
    assert_adds_up(pool_of(*kinds), replaces=True)
    assert_adds_up(pool_of(*kinds[::-1]), replaces=True)


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from(list(SOURCES)), min_size=1, max_size=4),
    st.lists(st.floats(1e-9, 1e4), min_size=4, max_size=4),
    st.booleans(),
)
def test_any_mixture_adds_up(kinds, weights, replaces):
    assert_adds_up(pool_of(*kinds, weights=weights), replaces)


def test_comments_stay_and_a_common_helper_is_written_once():
    assert assemble(pool_of("constant", "constant"), False).count("# é") == 2
    source = assemble(pool_of("same helper", "same helper"), False)
    assert source.count("def size") == 1
    assert assemble(*take_apart(source)) == source


@pytest.mark.parametrize("words", ["Reach Goal!", "max", "class", "2", "1" + "a" * 34 + " b"])
def test_a_usable_name_stays_as_it_is(words):
    name = usable_name(words)
    assert usable_name(name) == name
    pool = [Module(name=words, source=file("", "1"), weight=1)]
    assert take_apart(assemble(pool, True)).modules[0].name == name


POOL = pool_of("helper", "state")
DRAFT = assemble(POOL, replaces=False)


def test_an_edit_reaches_only_its_module():
    assert reconcile(POOL, DRAFT, DRAFT, by_person=True) == (POOL, DRAFT)
    edited = DRAFT.replace("return 3", "return 30").replace("2.0 * paid", "4 * paid")
    (door, time), source = reconcile(POOL, DRAFT, edited, by_person=True)
    assert (pays(door.source), source) == ([30] * 3, edited)
    assert time == POOL[1].model_copy(update={"weight": 4})


def test_a_designer_cannot_edit_a_locked_module():
    pool = (POOL[0].model_copy(update={"locked": True}), POOL[1])
    edited = DRAFT.replace("return 3", "return 30")
    assert reconcile(pool, DRAFT, edited, by_person=False) == (pool, DRAFT)


def test_a_rewritten_total_becomes_one_module():
    edited = DRAFT.replace("sum(parts.values())", "max(parts.values())")
    pool, _ = reconcile(POOL, DRAFT, edited, by_person=True)
    assert {name: m.weight for name, m in by_name(pool).items() if m.weight} == {WHOLE_FILE: 1}
    assert pays(assemble(pool, replaces=False)) == pays(edited)
    assert without(edited, "door") is without(DRAFT, "other") is None
