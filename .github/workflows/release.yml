name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  floors:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: sudo apt-get update && sudo apt-get install -y libegl1 libgl1 libxkbcommon0
      - run: .ci/floors

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The runner does not set the oldest glibc: the bundle takes no library from it.
          - { system: linux, runner: ubuntu-24.04 }
          - { system: windows, runner: windows-2022 }
          - { system: macos, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    # The macOS build is untested, so a release goes ahead without it.
    continue-on-error: ${{ matrix.system == 'macos' }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python packaging/build --only ${{ matrix.system }}

      - name: Install, test and remove on Linux
        if: matrix.system == 'linux'
        run: sudo "$(command -v python)" packaging/verify --only linux

      - name: Install, test and remove on Windows
        if: matrix.system == 'windows'
        shell: pwsh
        run: |
          $msi = (Get-Item dist\*.msi).FullName
          $folder = "$env:ProgramFiles\estimgui"
          if ((Start-Process msiexec "/i `"$msi`" /qn" -Wait -PassThru).ExitCode) { throw "install" }
          & "$folder\estimgui-cli.exe" selftest
          if ($LASTEXITCODE) { throw "selftest" }
          if ((Start-Process msiexec "/x `"$msi`" /qn" -Wait -PassThru).ExitCode) { throw "remove" }
          if (Test-Path $folder) { throw "files were left behind" }

      - name: Mount and test on macOS
        if: matrix.system == 'macos'
        run: |
          hdiutil attach dist/*.dmg
          /Volumes/estimgui/estimgui.app/Contents/MacOS/estimgui selftest

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/estimgui*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [build, floors]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft a release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum estimgui* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes estimgui* SHA256SUMS
