# shellcheck shell=bash
# What docs/ci.md tells the authors of tools.

test_the_pytest_fixture_works() {
    [[ -x /usr/bin/pytest ]] || skip "pytest is not installed"
    cp -r "$REPOSITORY/examples/pytest" .
    assert_contains "$(/usr/bin/pytest --basetemp="$PWD/tmp" pytest)" "2 passed"
    for twin in tmp/twin[0-9]; do assert_fails 1 "No twin is running" gemello status --state "$twin"; done
}

test_the_manual_shows_the_examples_as_they_are() {
    for file in pytest/conftest.py pytest/test_jobs.py github-actions.yml; do
        assert_contains "$(cat "$REPOSITORY/docs/ci.md")" "$(cat "$REPOSITORY/examples/$file")"
    done
}
