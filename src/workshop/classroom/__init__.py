"""Running a class: tracks, the live board and grading."""
