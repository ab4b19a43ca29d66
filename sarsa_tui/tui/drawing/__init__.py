"""Drawing on a sheet of characters: colours, text, tables and plots."""
