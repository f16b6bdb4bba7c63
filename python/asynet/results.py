"""What a run or a search gives a script."""
from __future__ import annotations

import html
from typing import Any, Callable, Dict

MARKS = {"holds": "✓", "violated": "✗", "undecided": "?"}


class Result(Dict[str, Any]):
    """The JSON result, as a dict whose members are attributes too. In Jupyter it shows as the page of its run."""

    def __init__(self, members: dict[str, Any], draw_page: Callable[[], str] | None = None) -> None:
        super().__init__(members)
        self._draw_page = draw_page

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"the result has no {name}; it has {', '.join(self)}")
        return self[name]

    def page(self) -> str:
        """The HTML of a page that plays the run, and works offline."""
        if not self._draw_page:
            raise ValueError("this result has no page: the search found nothing, or it was made with page=False")
        return self._draw_page()

    def __str__(self) -> str:
        lines = [self._headline(), *(self.get("story") or ())]
        lines += [f"{MARKS[each['verdict']]} {each['name']}: {each['detail']}" for each in self.get("properties", ())]
        return "\n".join(lines)

    def _headline(self) -> str:
        if "exhaustive" not in self or self["found"]:
            return f"{self['algorithm']} on {self['topology']['nodes']:,} nodes, {self['messages']:,} messages"
        if not self["exhaustive"]:
            return f"{self['algorithm']}: nothing was found, which is no proof: {self['shortfall']}"
        checked = ", ".join(self["checked"]) or "nothing"
        return f"{self['algorithm']}: nothing was found in all {self['states']:,} states; checked: {checked}"

    def _repr_html_(self) -> str:
        if not self._draw_page:
            return f"<pre>{html.escape(str(self))}</pre>"
        return (f'<iframe sandbox="allow-scripts allow-downloads" style="width: 100%; height: 720px; border: 0" '
                f'srcdoc="{html.escape(self.page())}"></iframe>')
