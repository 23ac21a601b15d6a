"""What acts on a course folder: building, checking, updating and resetting it."""
