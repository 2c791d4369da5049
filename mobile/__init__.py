"""Reserved for the tablet app and the phone page, which will show calls and make none. Nothing is here yet."""
