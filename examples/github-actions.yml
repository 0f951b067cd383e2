name: tests
on: [push, pull_request]
jobs:
  tests:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/gemello@main
        with:
          machine: leonardo
      - run: pipx install pytest
      - run: gemello shell --ephemeral -- pytest
