"""The documents of the Open Terms Archive, from its zips in the folder of corpora."""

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
