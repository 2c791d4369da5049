"""All that is read or written: the database, clips, archives, and the files of rules, observations and wrong calls."""
