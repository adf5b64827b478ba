"""The documents of the Open Terms Archive, from its zips in the folder of corpora."""

import csv
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath


def archived_documents(corpora: Path, file_name: str) -> Iterator[tuple[str, str]]:
    """The id, such as "contrib/Acme", and the Markdown of each service's file of this name."""
    for source in ("contrib", "pga"):
        with zipfile.ZipFile(corpora / f"{source}-versions.zip") as archive:
            for path in sorted(map(PurePosixPath, archive.namelist())):
                if path.name == file_name:
                    yield f"{source}/{path.parent.name}", archive.read(str(path)).decode()


def company_splits(corpora: Path) -> dict[str, str]:
    with (corpora / "flows" / "companies.csv").open(encoding="utf-8") as file:
        return {row["policy_id"]: row["split"] for row in csv.DictReader(file)}
