name: Release
on:
  push:
    tags: ["v*"]
permissions: {}
jobs:
  version:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Check the tag against the Cargo version
        run: |
          version=$(cargo metadata --no-deps --format-version 1 | jq -r '.packages[] | select(.name == "atodds").version')
          if [[ $GITHUB_REF_NAME != "v$version" ]]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but the Cargo version is $version"
            exit 1
          fi

  build:
    needs: version
    strategy:
      matrix:
        # Native runners, because packaging runs the binary.
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    env:
      RUSTUP_TOOLCHAIN: stable
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo build --release --locked --package atodds --bin atodds --target "$TARGET"
      - run: scripts/package "target/$TARGET/release/atodds" "$TARGET"
      - run: scripts/notices >target/notices.txt
      - run: python3 packaging/build.py "target/$TARGET/release/atodds" target/package --notices target/notices.txt
      - run: pipx run maturin build --release --target "$TARGET" --out ../target/package
        working-directory: packaging
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/package/
          if-no-files-found: error

  # A job of its own, so that no dependency's build script runs beside a token that can write.
  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum --check ./*.sha256
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*.tar.gz ./*.tgz ./*.whl ./*.sha256
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
