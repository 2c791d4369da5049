"""All that is in the window: the page, and any sheet, banner and toast."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from kivy.core.window import Window as Display
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Page, Sheet
from mobile.app.taps import TapGuard
from mobile.app.widgets.camera import CameraPart
from mobile.app.widgets.notices import BannerPart, ToastPart
from mobile.app.widgets.part import Link, Part, narrowed
from mobile.app.widgets.player import Player
from mobile.app.widgets.text import forget_textures
from referee.present.views.window import Banner, Toast, View, Window

_REMEMBERED = 8  # pages, so that going back finds a list where it was left


class Scene(Widget):
    def __init__(self, link: Link, dismiss: Callable[[], object]) -> None:
        """`dismiss` is for a tap on the banner."""
        super().__init__()
        self.sheet: Sheet | None = None
        self.banners: list[BannerPart] = []
        self.toast: ToastPart | None = None
        self._link, self._banner_link = link, replace(link, send=lambda *_: dismiss())
        self._pages: list[Page] = []
        self._shown: tuple[object, ...] = ()
        self._guard = TapGuard()

    @property
    def page(self) -> Page:
        return self._pages[-1]

    def show(self, window: Window, banner: Banner | None, toast: Toast | None) -> None:
        """Called every frame. It does nothing while all is as it was."""
        shown = window.screen, window.sheet, banner, toast, theme.room()
        if shown == self._shown:
            return
        self._shown = shown
        self._show_page(window.screen)
        self._show_sheet(window.sheet)
        self._lay_out(banner)
        self._show_toast(toast)
        layers = [layer for layer in (self.page, self.sheet, *self.banners, self.toast) if layer is not None]
        for old in [child for child in self.children if child not in layers]:
            self.remove_widget(old)
        for number, layer in enumerate(layers):
            if layer.parent is None:
                self.add_widget(layer, index=len(self.children) - number)

    def tick(self, now: float) -> None:
        self.page.tick(now)
        if self.sheet:
            self.sheet.tick(now)

    def on_touch_down(self, touch: Any) -> bool:
        front = self.sheet or self._pages[-1:]
        return self._guard.pass_on(touch, front, super().on_touch_down)

    def press(self, key: int) -> bool:
        stage = self.page.stage
        return not self.sheet and isinstance(stage, Player) and stage.press(key)

    def forget(self) -> None:
        """Android may throw textures away while the app is paused."""
        forget_textures()
        self._shown = ()
        for layer in (*self._pages, *self.children):
            for part in layer.walk(restrict=True):
                if isinstance(part, Part):
                    part.forget()

    def _linked(self, view: View) -> Link:
        return replace(self._link, send=partial(self._link.companion.do, key=view.key))

    def _show_page(self, view: View) -> None:
        keys = [page.block.key for page in self._pages]
        if keys and keys[-1] != view.key:
            self.page.fall_silent()
            Display.release_all_keyboards()
        if view.key in keys:
            del self._pages[keys.index(view.key) + 1 :]
            self.page.show(view)
        else:
            self._pages = [*self._pages[-_REMEMBERED:], Page(view, self._linked(view))]

    def _show_sheet(self, view: View | None) -> None:
        if self.sheet and view and self.sheet.block.key == view.key:
            self.sheet.show(view)
        elif self.sheet or view:
            self.page.fall_silent()
            Display.release_all_keyboards()
            self.sheet = Sheet(view, self._linked(view)) if view else None

    def _lay_out(self, banner: Banner | None) -> None:
        whole, page = (0, 0, *theme.room()), self.page
        parts: list[Any] = []
        if banner:
            parts = [*self.banners, *(BannerPart(banner, self._banner_link) for _ in range(2 - len(self.banners)))]
        for part in parts:
            part.show(banner)
        page.banner_height = parts[0].height_for if parts else None
        page.place(whole)
        areas = page.banner_areas[:1] if self.sheet else page.banner_areas
        self.banners = parts[: len(areas)]
        for number, (part, area) in enumerate(zip(self.banners, areas, strict=True)):
            part.is_upside_down = number > 0
            part.place(area)
        if self.sheet:
            self.sheet.avoids = areas[0] if areas else None
            self.sheet.picture = page.stage.area if isinstance(page.stage, CameraPart | Player) else None
            self.sheet.place(whole)

    def _show_toast(self, toast: Toast | None) -> None:
        if toast is None:
            self.toast = None
            return
        self.toast = self.toast or ToastPart(toast, self._link)
        self.toast.show(toast)
        width, height = theme.room()
        wide = min(self.toast.least_width(), width - 20)
        tall = self.toast.height_for(wide)
        areas = [*(banner.area for banner in self.banners), self.page.footer.area]
        tops = [area[1] for area in areas if area[3]]
        foot = min([height - 16, *(top for top in tops if top > height / 2)])
        self.toast.place(narrowed((0, foot - tall - 10, width, tall), wide))
