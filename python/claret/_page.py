"""The page that explains answers."""

from dataclasses import dataclass, field
from html import escape

from ._core import write_text
from ._options import Path


@dataclass(frozen=True)
class Page:
    """Self-contained HTML without scripts, which shows the first `shown` of the `patterns`."""

    html: str = field(repr=False)
    patterns: int
    shown: int

    def save(self, path: Path) -> None:
        """Replaces the file atomically."""
        write_text(path, self.html)

    def _repr_html_(self) -> str:
        # In a frame, or the page's styles would change the whole notebook.
        return f'<iframe sandbox srcdoc="{escape(self.html)}" width="100%" height="600"></iframe>'
