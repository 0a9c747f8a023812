# shellcheck shell=bash
# Completion for graft. The words come from its --help, so those of plugins are there too.

_graft() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command=() index choices
    for ((index = 1; index < COMP_CWORD && ${#command[@]} < 2; index++)); do
        case ${COMP_WORDS[index]} in
        --profile | --patch | --model | --session | --machine | --via) ((index++)) ;;
        -*) ;;
        *) command+=("${COMP_WORDS[index]}") ;;
        esac
    done
    local commands
    commands=$(graft --help | sed -nE 's/^ +graft ([a-z][a-z-]*).*/\1/p')
    grep -qxF -- "${command[0]:-}" <<<"$commands" || command=()
    [[ ${command[0]:-} != host ]] || return

    if [[ $before == --profile || ${command[*]} =~ ^profile\ (use|copy|rename|remove)$ ]]; then
        choices=$(graft profile list | cut -c3-)
    elif [[ $word == -* ]]; then
        choices=$({ graft --help && graft "${command[@]}" --safe-mode --help; } 2>&1 | grep -oE -- '--[a-z][a-z-]+')
    elif [[ $before == --patch ]] || ((${#command[@]} == 2)); then
        return
    elif ((${#command[@]} == 0)); then
        choices=$commands
    else
        choices=$(graft "${command[0]}" --safe-mode --help |
            sed -nE "s/.*graft ${command[0]} ([a-z]+( \| [a-z]+)*).*/\1/p" | tr -s ' |' '\n')
    fi
    # Not compgen -W, which would expand what is in a profile's name.
    local choice
    while IFS= read -r choice; do
        [[ -z $choice || $choice != "$word"* ]] || COMPREPLY+=("$(printf %q "$choice")")
    done < <(sort -u <<<"$choices")
}

complete -o default -F _graft graft
