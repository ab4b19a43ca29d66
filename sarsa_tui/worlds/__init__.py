"""The one MDP type, and the readers that turn files into it."""
