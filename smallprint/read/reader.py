"""Reading a policy: one model over its sentences, then the answers and the grade for the whole."""

import hashlib
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from data_prep import flows
from data_prep.export_format import SHIPPED_MODEL, STANCES_FILE, is_export
from smallprint.read.assembly import reading_of
from smallprint.read.documents import Document, require_policy
from smallprint.read.exported import load_exported
from smallprint.read.model import FlowModel
from smallprint.read.reading import Reading
from smallprint.read.refusal import require_findings

if TYPE_CHECKING:
    from smallprint.read.own_model import OwnModel


class Reader:
    """Threads may share one. Its model loads when it is first needed."""

    def __init__(self, model: str | Path | None = None, threads: int | None = None) -> None:
        """`model` is a user's own: see docs/read.md. A reading uses `threads` cores, by default all."""
        self._exported, self._threads = SHIPPED_MODEL, threads
        self._own: OwnModel | None = None
        if model is not None and is_export(model):
            self._exported = Path(model)
        elif model is not None:
            from smallprint.read import own_model

            self._own = own_model.OwnModel(model)
        self._lock = Lock()

    @property
    def needs_torch(self) -> bool:
        """A user's run does, and may be far larger than an exported model."""
        return self._own is not None

    @cached_property
    def version(self) -> str:
        """Changes with the code or a model. A model's thresholds are particular to its weights."""
        code = [*Path(__file__).parent.glob("*.py"), *Path(flows.__file__).parent.glob("*.*")]
        files = [*sorted(code), self._exported / "config.json", *self._exported.glob(STANCES_FILE)]
        files += self._own.folder.glob("thresholds.json") if self._own else []
        return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]

    @cached_property
    def _model(self) -> FlowModel:
        own = self._own.load() if self._own else None
        return own or load_exported(self._exported, self._threads)

    def load(self) -> FlowModel:
        with self._lock:
            return self._model

    def read(self, document: Document) -> Reading:
        """Raises `NotAPolicy` for a document that should get no grade, which only the model can tell for sure."""
        require_policy(document)
        findings = self.load()(document.units)
        require_findings(document, findings)
        return self._own.reading_of(document, findings) if self._own else reading_of(document, findings)
