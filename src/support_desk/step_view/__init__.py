"""Saving a run, and stepping through it in a browser. Nothing here is particular to the desk.

A run is a tree of spans (`run.py`), saved as JSON (`run_file.py`). For reading, the tree becomes a
numbered list (`frames.py`), which `static/steps.js` draws.
"""
