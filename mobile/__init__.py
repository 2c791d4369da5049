"""The tablet app, the phone page and Android packaging. They show calls and make none. All of it is private."""
