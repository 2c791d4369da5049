"""What people are shown of a match: replays, and the videos, pictures and pages that are shared."""
