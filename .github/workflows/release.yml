# A tag such as v1.2.3 publishes the .deb, the archive and the wheel as a release, and the image, for amd64 and arm64.
name: release
on:
  push:
    tags: ['v[0-9]*']
permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # The oldest on offer, since a binary needs the C library that it was built on, or a later one.
        include:
          - { runner: ubuntu-22.04, architecture: amd64 }
          - { runner: ubuntu-22.04-arm, architecture: arm64 }
    runs-on: ${{ matrix.runner }}
    env:
      ARCHITECTURE: ${{ matrix.architecture }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup default 1.95
      - name: Check that the tag is the version
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: packaging/build
      - run: pipx run maturin build --release --manifest-path crates/python/Cargo.toml --out target/packages
      - name: Build the image
        run: |
          docker build -f docs/deploy/Dockerfile -t "brickpong:$ARCHITECTURE" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
          docker run --rm "brickpong:$ARCHITECTURE" --version
          docker save -o "target/packages/$ARCHITECTURE.image" "brickpong:$ARCHITECTURE"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.architecture }}
          path: target/packages/
          if-no-files-found: error

  # Only this job may write, and it runs none of the project's or its libraries' code.
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Push the image
        run: |
          image="ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}"
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          for architecture in amd64 arm64; do
            docker load -i "$architecture.image"
            docker tag "brickpong:$architecture" "$image-$architecture"
            docker push "$image-$architecture"
          done
          docker buildx imagetools create --tag "$image" "$image-amd64" "$image-arm64"
      - name: Make the release
        run: |
          sha256sum brickpong* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" brickpong* SHA256SUMS --verify-tag \
            --notes "What has changed, and how to upgrade: $GITHUB_SERVER_URL/$GH_REPO/blob/$GITHUB_REF_NAME/CHANGELOG.md"
