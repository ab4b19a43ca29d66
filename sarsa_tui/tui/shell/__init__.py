"""What surrounds the views: header, footer, keys, help, and the dialogs for files."""
