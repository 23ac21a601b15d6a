"""One OpenTelemetry trace across every process of a run."""
