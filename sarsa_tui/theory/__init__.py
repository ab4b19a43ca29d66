"""What follows from a world and its settings alone, without simulating anything."""
