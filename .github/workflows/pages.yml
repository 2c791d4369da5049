# Publishes the web app, once .ci/run has passed. Under Settings, Pages, set the source to "GitHub Actions" first.
# This workflow has not been run.
name: Publish the web app

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: python:3.11-bookworm  # the tests install Debian's Chromium; Ubuntu's is a snap
      options: --init --shm-size=2g
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: "24"
      - uses: mamba-org/setup-micromamba@v3  # with no environment, it only puts micromamba on the path
        with:
          init-shell: none
      # The checkout belongs to the runner's user, and the check of the installation clones it as root.
      - run: git config --global --add safe.directory '*'
      - run: .ci/run

  build:
    needs: check
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install .
      - run: spit-referee web --out site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
