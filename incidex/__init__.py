"""The doors: the command line and the settings file."""
