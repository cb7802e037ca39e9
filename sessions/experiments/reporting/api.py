"""What `report` does."""

from pathlib import Path

from rewardlab.engine.files import write_atomically
from rewardlab.sessions.experiments.reporting.analysis import Report, analyse
from rewardlab.sessions.experiments.reporting.markdown import markdown
from rewardlab.sessions.experiments.reporting.spreadsheets import spreadsheets
from rewardlab.sessions.experiments.reporting.study import read_study


def report(*folders: str | Path, write: bool = True) -> Report:
    """Analyse the runs in these folders as one, and write the report's files to the first."""
    found = analyse(read_study([Path(each).expanduser() for each in folders]))
    if write:
        write_files(found)
    return found


def write_files(found: Report) -> list[Path]:
    from rewardlab.sessions.experiments.reporting.page import page  # It loads matplotlib.

    folder = found.study.runs[0][0].folder
    files = {"report.html": page(found), "report.md": markdown(found)} | spreadsheets(found)
    if "tests.csv" not in files:  # An earlier report's would pass for this one's.
        (folder / "tests.csv").unlink(missing_ok=True)
    for name, text in files.items():
        write_atomically(folder / name, text.encode(), durable=False)
    return [folder / name for name in files]
