"""The games as the simulator plays them, with every card known. What is legal comes from `referee.rules`."""
