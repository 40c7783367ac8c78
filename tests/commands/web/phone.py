"""A player with a phone, who only taps. He finds things by the words on the screen."""

import re

from tests.maps import tap_spot

SCREEN = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True, "locale": "fr-FR"}


class Phone:
    def __init__(self, page, link):
        self.page = page
        page.set_default_timeout(15_000)
        page.goto(link)
        page.locator("main button").click()
        page.wait_for_url("**/play")
        self.address = page.url

    @property
    def text(self):
        return self.page.locator("main").inner_text()

    def look(self):
        """Opens his page afresh, and returns its text."""
        self.page.goto(self.address)
        return self.text

    def offered(self):
        """The labels of the buttons and forms on his page: those about a decision come first."""
        return self.page.locator(".offer .label").all_text_contents()

    def asked(self):
        """Only those about a decision that others wait for."""
        return self.page.locator(".decision.urgent .offer .label").all_text_contents()

    def tap(self, label):
        """The first button or form whose label has these words, or matches this pattern."""
        offer = self.page.locator(".offer", has=self.page.locator(".label", has_text=label)).first
        self._unfold(offer)
        return self._follow(offer)

    def pick(self, label):
        """An option of the form that is open."""
        option = self.page.locator("#form .option", has=self.page.locator(".label", has_text=label)).first
        self._unfold(option)
        option.tap()
        return self

    def pick_on_map(self, spot):
        """Needs JavaScript."""
        self.page.locator(f'#form [data-spot="{spot}"].pickable').first.wait_for()
        tap_spot(self.page, spot, "#form")
        return self

    def point_on_map(self, x, y):
        """In tenths. Needs JavaScript, and lands within a pixel."""
        plane = self.page.locator("#form .plane").first
        plane.scroll_into_view_if_needed()
        at = plane.evaluate(
            "(g, [x, y]) => new DOMPoint(x, y).matrixTransform(g.getScreenCTM()).toJSON()", [x, y]
        )
        self.page.touchscreen.tap(at["x"], at["y"])
        return self

    def fill(self, label, value):
        """A number, a counter, a name, or "x" or "y" of a point."""
        start = re.compile(rf"^\s*{re.escape(label)}") if isinstance(label, str) else label
        self.page.locator("#form").get_by_label(start).last.fill(str(value))
        return self

    def go_on(self):
        """The form's main button: to its next step, adding the open part, or to the preview."""
        return self._follow(self.page.locator("#go-on"))

    def give(self, *, anyway=False):
        """Goes on through the form as it stands, and gives the order. Returns the receipt's text."""
        for _step in range(12):
            faults = self.page.locator("#refusal, #stale, .fault").all_inner_texts()
            assert not faults, faults
            if self.page.locator("#receipt").count():
                return self.page.locator("#receipt").inner_text()
            if self.page.locator("#give").count():
                if anyway:
                    self.page.locator("#anyway").tap()
                self._follow(self.page.locator("#give"))
            else:
                self.go_on()
        raise AssertionError(self.text)

    def shot(self, path):
        self.page.screenshot(path=path, full_page=True)

    def _unfold(self, target):
        for summary in target.locator("xpath=ancestor::details[not(@open)]/summary").all():
            summary.tap()

    def _follow(self, target):
        with self.page.expect_navigation():
            target.tap()
        return self
