"""A view with pages under a row of tabs."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Tab, Tabs

from sarsa_tui.tui.bindings import key
from sarsa_tui.tui.messages import Redraw
from sarsa_tui.tui.views.base import View
from sarsa_tui.tui.widgets.note import Note


class PagedView(View):
    """For each of PAGES, a subclass composes a widget with that id and the class `page`."""

    BINDINGS = [
        key("less_than_sign,pageup", "turn(-1)", "Previous page"),
        key("greater_than_sign,pagedown", "turn(1)", "Next page", "page", "< >"),
    ]
    DEFAULT_CSS = """
    PagedView {
        #tab-row { height: 1; }
        #tab-row Note { width: 1fr; padding: 0 1; text-align: right; text-wrap: nowrap; }
        Tabs, #tabs-scroll, #tabs-list-bar { width: auto; min-width: 0; height: 1; }
        Underline { display: none; }
        Tab { color: $ink-dim; }
        Tab.-active { color: $accent; text-style: bold reverse; }
        .page { display: none; height: 1fr; }
        .page.-open { display: block; }
    }
    """
    page_title: str

    def compose(self) -> ComposeResult:
        tabs, self.status = Tabs(*(Tab(it, id=f"to-{it}") for it in self.PAGES)), Note()
        tabs.can_focus = False  # or it would take the arrows
        yield Horizontal(tabs, self.status, id="tab-row")

    def on_mount(self) -> None:
        self.open_page(self.PAGES[0])

    def open_page(self, title: str) -> None:
        self.page_title = title
        self.screen.minimize()
        self.query_one(Tabs).active = f"to-{title}"
        for page in self.query(".page"):
            page.set_class(page.id == title, "-open")
        self.focus(scroll_visible=False)
        self.post_message(Redraw())

    def action_turn(self, by: int) -> None:
        self.open_page(self.PAGES[(self.PAGES.index(self.page_title) + by) % len(self.PAGES)])

    def on_tabs_tab_activated(self, message: Tabs.TabActivated) -> None:
        message.stop()
        if (title := message.tabs.active.removeprefix("to-")) != self.page_title:
            self.open_page(title)
