name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: .ci/run

  release:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          # Nothing that another run left goes into a release.
          cache: false
      # Helm and the image's builder both read Docker's credentials.
      - run: docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Build and push
        run: |
          [[ $GITHUB_REF_NAME =~ ^v[0-9A-Za-z.-]+$ ]]
          make release "VERSION=${GITHUB_REF_NAME#v}" "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}" \
            "CHART_REPOSITORY=oci://ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/charts" \
            "DOWNLOAD_URL=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - name: Publish the files
        run: |
          [[ $GITHUB_REF_NAME == *-* ]] && prerelease=true || prerelease=false
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --prerelease=$prerelease dist/release/*
        env:
          GH_TOKEN: ${{ github.token }}
