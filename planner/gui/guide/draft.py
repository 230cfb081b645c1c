"""The plan that the guide works on."""

from collections.abc import Mapping

from PySide6.QtCore import QObject

from planner.gui.document import Document
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.first_plan import reopened, with_first_year


class Draft(Document):
    def __init__(self, origin: EvaluatedDesign, parent: QObject) -> None:
        super().__init__(reopened(origin), parent)
        self.origin = origin.plan

    def edit(self, changes: Mapping[str, str | None], text: str = "", *, this_design_only: bool = False) -> None:
        """The guide shows no purchases, so their years must not stand in the way of a new first year."""
        key = self.sized.parts.calendar.first_year.key
        if list(changes) == [key]:
            self.finish_pick()
            self.apply(with_first_year(self.sized, changes[key]), "Change the first year")
        else:
            super().edit(changes, text, this_design_only=this_design_only)
