# shellcheck shell=bash
_gemello() {
    mapfile -t COMPREPLY < <(gemello --complete "${COMP_WORDS[@]:1:COMP_CWORD}")
}
complete -o default -F _gemello gemello
