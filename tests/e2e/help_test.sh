# shellcheck shell=bash
# What is made of the command line's own description.

# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

completes() { assert_equal "$(gemello --complete "${@:2}" | xargs)" "$1"; }

test_completion_knows_subcommands_options_and_values() {
    completes "replay" rep
    completes "route" fabric ro
    completes "--policy --pattern --prices" replay --p
    completes "easy" replay trace.swf --policy e
    completes "leonardo lonestar" fabric route -m l
    completes "hpl hpcg" predict -m wilson --json hp
    completes "" predict app ""
    completes "" replay --out ""
    completes "" shell -- sbatch --
}

test_bash_completes() {
    # shellcheck source=/dev/null
    source "$REPOSITORY/packaging/completions/gemello.bash"
    COMP_WORDS=(gemello export s --out file) COMP_CWORD=2
    "$(complete -p gemello | grep -oP -- '-F \K\S+')"
    assert_equal "${COMPREPLY[*]}" "slurm simgrid"
}

test_fish_completes() {
    needs fish
    touch trace.swf
    complete_in_fish() { HOME=$PWD fish --no-config -c "source $REPOSITORY/packaging/completions/gemello.fish; complete -C '$1'" | xargs; }
    assert_equal "$(complete_in_fish 'gemello export s')" "simgrid slurm"
    assert_equal "$(complete_in_fish 'gemello replay tr')" trace.swf
}

test_zsh_completes() {
    needs zsh
    touch trace.swf
    cat > type.zsh << 'END'
zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell "fpath=($REPOSITORY/packaging/completions \$fpath); autoload compinit; compinit -uD; echo READY\$?"
zpty -r shell line '*READY0*'
zpty -w shell $'gemello repl\ttr\t--pol\te\t\C-aecho > typed \C-e; echo DONE$?'
zpty -r shell line '*DONE0*'
END
    TERM=xterm EDITOR='' VISUAL='' zsh -f type.zsh
    assert_equal "$(cat typed)" "gemello replay trace.swf --policy easy"
}

test_the_man_page_has_each_subcommand_and_no_fault() {
    needs man
    gemello --help-man > gemello.1
    page=$(MANWIDTH=80 man --warnings -l gemello.1 2> warnings)
    assert_equal "$(cat warnings)" ""
    for name in $(gemello --complete ""); do assert_contains "$page" "gemello $name "; done
    assert_contains "$page" "gemello replay TRACE --out DIR [OPTION...]"
}

test_the_page_of_commands_is_current() {
    gemello --help-markdown | diff "$REPOSITORY/docs/commands.md" - || fail "run: gemello --help-markdown > docs/commands.md"
}

test_output_that_cannot_be_written_is_an_error() {
    for words in --version machines "describe --toml" "predict hpl --json"; do
        assert_fails 2 "No space left on device" sh -c "gemello $words > /dev/full"
    done
}
