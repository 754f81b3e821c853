# Builds the packages for a tag such as v0.2.0, tries them, and attaches them to a draft release.
# It publishes to no registry.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-latest }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { target: x86_64-pc-windows-gnu, runner: ubuntu-latest }
          - { target: aarch64-apple-darwin, runner: macos-latest }
          - { target: x86_64-apple-darwin, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - run: |
          rustup toolchain install stable --profile minimal --target "$TARGET"
          rustup default stable
      - if: contains(matrix.target, 'windows')
        run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64-win32
      - run: python packaging/build.py --target "$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: target-${{ matrix.target }}
          path: target/packages

  finish:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - uses: actions/download-artifact@v4
        with: { pattern: "target-*", merge-multiple: true, path: target/packages }
      - run: python packaging/build.py --finish
      - uses: actions/upload-artifact@v4
        with: { name: packages, path: target/packages }

  try:
    needs: finish
    strategy:
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - uses: actions/download-artifact@v4
        with: { name: packages, path: packages }
      - name: The wheel draws the goldens
        run: |
          pip install --no-index --find-links packages warpkit
          warpkit check -c golden
      - name: The npm package runs the demo
        run: |
          npm install --no-save ./packages/warpkit-*.tgz
          npx --no warpkit demo

  release:
    if: github.ref_type == 'tag'
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { name: packages, path: packages }
      - name: The tag is the packages' version
        run: test -f "packages/warpkit-${GITHUB_REF_NAME#v}.tgz"
      - run: gh release create "$GITHUB_REF_NAME" --draft --title "warpkit $GITHUB_REF_NAME" --notes "" packages/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
