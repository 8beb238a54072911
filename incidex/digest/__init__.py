"""Sends the alerts that are news by e-mail and to a webhook."""
