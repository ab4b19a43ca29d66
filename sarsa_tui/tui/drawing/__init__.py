"""Drawing by hand, for what no stock widget does fast enough: colours, text, columns and plots."""
