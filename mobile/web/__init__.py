"""The web app: the referee in a browser alone, and the builder of its static site."""
