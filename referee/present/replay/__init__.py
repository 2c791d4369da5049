"""Shows a moment again, with the evidence drawn on."""
