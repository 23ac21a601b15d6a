name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    uses: ./.github/workflows/stages.yml
    with:
      stages: '["course", "capstones", "lint", "authoring", "browser"]'

  course:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.13"
      - run: uv run workshop doctor
      - run: uv run pytest
      - run: uv run pytest -m "processes and not slow"

  capstones:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
        capstone: [knowledge_assistant, local_analyst, company_scout]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.13"
      - shell: bash
        env:
          CAPSTONE: ${{ matrix.capstone }}
        run: uv run --package "${CAPSTONE/_/-}" pytest "capstones/$CAPSTONE"
