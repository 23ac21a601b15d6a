# Runs the given stages of .ci/run side by side, each on a new machine.
name: Stages

on:
  workflow_call:
    inputs:
      stages:
        description: A JSON list of stages
        type: string
        required: true

jobs:
  stage:
    strategy:
      fail-fast: false
      matrix:
        stage: ${{ fromJSON(inputs.stages) }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      CHROMIUM: /usr/bin/google-chrome
      STAGE: ${{ matrix.stage }}
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run "$STAGE"
