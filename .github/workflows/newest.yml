# An early warning: the course on the newest release of everything. It changes no pin.
name: Newest releases

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - name: Loosen the pins
        run: sed -i -E '/^exclude-newer/d; s/==([0-9])/>=\1/g' pyproject.toml
      - run: uv run --all-extras pytest
      - run: uv run --all-extras pytest -m "processes and not slow"
