"""The guided tour: lessons as data files, and the banner that plays them."""
