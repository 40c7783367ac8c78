"""Scripts that keep the generated files in step with the source."""

from pathlib import Path

from projections.view import views

ROOT = Path(__file__).parent.parent
# Without any game that a contributor has installed beside them.
GAMES = {name: view for name, view in views().items() if view.folder.is_relative_to(ROOT / "projections")}
