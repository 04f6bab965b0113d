# Moves the task graph from GitHub Actions, for a team without a server.
# Copy it to .github/workflows/ on the default branch, and set the repository variable
#   LESSONFLOW_SOURCE  where pip finds lessonflow: git+https://HOST/OWNER/lessonflow.git@TAG
# To dispatch to another repository, also set the variable LESSONFLOW_DISPATCH_REPO, and the secret
# LESSONFLOW_TOKEN to a personal access token that may write issues here and contents there.
name: task-graph

on:
  issues:
    types: [opened, edited, labeled, closed, reopened]
  issue_comment:
    types: [created, edited]
  schedule:
    - cron: "0 3 * * *"
  workflow_dispatch:

permissions:
  contents: write # repository_dispatch needs it.
  issues: write

jobs:
  reconcile:
    if: ${{ !github.event.issue.pull_request }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    # One run at a time, so that none doubles another's comment. Of the runs that wait, GitHub keeps only the
    # latest, which is why each run reconciles every issue and not just the event's.
    concurrency: lessonflow-task-graph
    steps:
      - uses: actions/checkout@v4 # For lessonflow.toml.
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install lessonflow
        env:
          SOURCE: ${{ vars.LESSONFLOW_SOURCE }}
        run: pip install "${SOURCE:?set the repository variable LESSONFLOW_SOURCE}"
      - name: Gate, tick, unblock and dispatch
        env:
          LESSONFLOW_TRACKER__KIND: github
          LESSONFLOW_GITHUB__URL: ${{ github.api_url }}
          LESSONFLOW_GITHUB__REPO: ${{ github.repository }}
          LESSONFLOW_GITHUB__TOKEN: ${{ secrets.LESSONFLOW_TOKEN || github.token }}
          LESSONFLOW_DISPATCH__REPO: ${{ vars.LESSONFLOW_DISPATCH_REPO }}
        run: lessonflow reconcile
