"""What a screen can show, as plain values. The Kivy app and the web app draw these, and work nothing out."""
