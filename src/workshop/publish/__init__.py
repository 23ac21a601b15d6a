"""The site and the slides, both made from the lessons' sources."""
