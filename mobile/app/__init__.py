"""The Kivy app. It draws the views of `referee.present`, and sends back their commands."""
