# complete.bash DIRECTORY FILE: for each line in FILE, prints "LINE|WORD" for each WORD that the
# completion in DIRECTORY offers at its end. complete.zsh and complete.fish do the same.

# shellcheck source=completions/cubby.bash
. "$1/cubby.bash"

while IFS= read -r line; do
    split=${line//=/ = }
    read -ra COMP_WORDS <<<"${split//:/ : }"
    [[ $line != *' ' ]] || COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _cubby
    for word in "${COMPREPLY[@]}"; do
        echo "$line|$word"
    done
done <"$2"
