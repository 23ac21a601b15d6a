# The stages that `.ci/run --all` adds.
name: Weekly

on:
  schedule:
    - cron: "43 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    uses: ./.github/workflows/stages.yml
    with:
      stages: '["capstones_slow", "repeats", "python313", "wheels", "downloads", "hosting", "services", "neo4j", "real_model"]'
