"""The unattended service: its schedule, its worker process, its log and its metrics."""
