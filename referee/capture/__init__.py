"""Sources of timed pictures and sound: photos, video files and cameras."""
