"""Works out what the players did from what the table shows, and makes the calls."""
