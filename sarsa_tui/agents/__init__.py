"""Update rules and policies, one file each, and the Q-table that they work on."""
