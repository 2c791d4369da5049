"""The Kivy app. Start it through `mobile.launch`, which configures Kivy first."""
