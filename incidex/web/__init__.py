"""What `incidex serve` answers over HTTP."""
