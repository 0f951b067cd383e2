name: tests
on: [push, pull_request]
jobs:
  tests:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # For bubblewrap. Without it the twin works, but tasks have neither their node's name nor the site's paths.
      options: --privileged
    steps:
      - run: apt-get update && apt-get install -y git bubblewrap lmod python3-pytest
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.GEMELLO_REPOSITORY }}
          path: .gemello
      - uses: actions/cache@v4
        id: built
        with:
          path: .gemello/build/bin
          key: gemello-${{ hashFiles('.gemello/src/**', '.gemello/web/**', '.gemello/machines/**') }}
      - if: steps.built.outputs.cache-hit != 'true'
        run: .gemello/scripts/build
      - run: echo "$PWD/.gemello/build/bin" >> "$GITHUB_PATH"
      - run: pytest
