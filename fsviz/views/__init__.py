"""Tables, captions and warnings, written once for the dashboard and the report."""
