"""Exercises: generating them, checking them and keeping the learner's work safe."""
