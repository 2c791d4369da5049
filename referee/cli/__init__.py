"""The `spit-referee` command."""
