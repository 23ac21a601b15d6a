"""Views for notebooks and terminals. Each has a plain form with no times, ids or paths."""
