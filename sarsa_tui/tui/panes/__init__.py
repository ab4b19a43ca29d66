"""The boxes that the views are made of. Each is a function that draws a frame on a sheet."""
