name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: macos-latest
    timeout-minutes: 60
    env:
      MACOSX_DEPLOYMENT_TARGET: "12.0"
    steps:
      - uses: actions/checkout@v5
      - name: Build one program for Apple silicon and Intel
        run: |
          for target in aarch64-apple-darwin x86_64-apple-darwin; do
            rustup target add "$target"
            cargo build --profile dist --locked --package macos-agent --target "$target"
          done
          lipo -create -output target/macos-agent target/*-apple-darwin/dist/macos-agent
          lipo target/macos-agent -verify_arch arm64 x86_64
          codesign --force --sign - target/macos-agent
      - name: Pack it and write its formula
        env:
          MACOS_AGENT_BIN: target/macos-agent
          MACOS_AGENT_TARGET: universal-apple-darwin
        run: |
          archive=$(scripts/package)
          scripts/formula "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME" "$archive" >dist/macos-agent.rb
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
