"""The replay player and the painter in JavaScript, which the web app and exported pages share."""
