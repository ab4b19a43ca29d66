"""The app: a shell that passes frames down to views, and their messages up to the session."""
