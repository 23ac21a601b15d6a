"""The finished system: assembling the demo, `workshop doctor` and `workshop eval`."""
