"""Pictures and videos with the referee's view drawn on."""
