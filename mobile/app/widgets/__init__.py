"""A widget for each kind of block and stage. They measure in points, from the window's top left corner."""
