# shellcheck shell=bash
# Completion for bash. The words come from the program itself, so they match its version.

_aisle() {
    local word=$2 previous=$3 before='' candidate
    # bash cuts --sort=lift into three words.
    if [[ ${COMP_WORDS[COMP_CWORD]} == = ]]; then
        word=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    ((COMP_CWORD > 1)) || previous=
    [[ $word != *,* ]] || before=${word%,*},

    COMPREPLY=()
    while IFS=$'\t' read -r candidate _; do
        if [[ $candidate == / ]]; then
            compopt -o filenames 2>/dev/null
            mapfile -t COMPREPLY < <(compgen -f -- "$word")
        elif [[ $before$candidate == "$word"* && ($candidate != -* || $word == -*) ]]; then
            COMPREPLY+=("$before$candidate")
        fi
    done < <("${1/#\~\//$HOME/}" --no-config --complete="$previous" </dev/null 2>/dev/null)
}

complete -F _aisle aisle
