# bash completion for cubby-lint. Where it offers nothing, bash offers file names.

_cubby_lint() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local word choices=()
    COMPREPLY=()

    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word != -- ]] || return 0
    done
    # bash splits --format=text into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    case $previous in
    --format) choices=(-W 'text sarif') ;;
    --disable)
        choices=(-W 'cubby-check-then-use cubby-fixed-tmp-path cubby-insecure-temp-name
            cubby-loose-permissions cubby-path-prefix-compare cubby-realpath-then-open
            cubby-swallowed-eacces')
        ;;
    --option)
        choices=(-S '=' -W 'Builders RandomSources Resolvers TempDirSources')
        compopt -o nospace
        ;;
    --clang-tidy) choices=(-c) ;;
    *)
        [[ $current == -* ]] || return 0
        choices=(-W '-p -j --jobs --per-file --no-cache --fix --strict --format --baseline
            --disable --models --option --clang-tidy --plugin --help --version')
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen "${choices[@]}" -- "$current")
}

complete -o default -F _cubby_lint cubby-lint
