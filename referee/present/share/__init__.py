"""Pictures, videos and pages to keep or pass on."""
