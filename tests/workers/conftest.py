import os

import pytest
import pytest_asyncio

from tests.workers.support import CHECKOUT, QUICK, new_pool


@pytest.fixture(scope="module", autouse=True)
def importable_jobs():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(CHECKOUT), prepend=os.pathsep)
        yield


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def pool(importable_jobs):
    async with new_pool() as pool:
        yield pool


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def impatient_pool(importable_jobs):
    async with new_pool(limits=QUICK) as pool:
        yield pool


@pytest.fixture
def secret(tmp_path):
    file = tmp_path / "secret.txt"
    file.write_text("12345")
    return file
