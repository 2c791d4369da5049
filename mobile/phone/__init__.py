"""Any phone as the camera or a scoreboard: an HTTPS server, and the page that it serves."""
