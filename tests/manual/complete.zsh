# See complete.bash. zsh completes only in its line editor, so this runs itself on a terminal.

if [[ ! -o interactive ]]; then
    export CUBBY_COMPLETIONS=$1 CUBBY_LINES=$2 TERM=dumb
    zmodload zsh/zpty || exit
    : >$2.offers
    zpty editor zsh -f -i
    zpty -w editor "source ${(q)0}"
    zpty -r editor >/dev/null
    exec cat $2.offers
fi

fpath=($CUBBY_COMPLETIONS $fpath)
autoload -Uz compinit
compinit -u -D
unsetopt auto_list auto_menu

# With -O, -A or -D, compadd only answers a question. Otherwise it offers words.
compadd() {
    local -a offered
    if (( ! ${${@[1,${@[(i)(-|--)]}]}[(I)-[OAD]*]} )); then
        builtin compadd -O offered "$@"
        (( $#offered == 0 )) || print -rl -- "$cubby_line|"$^offered >>$CUBBY_LINES.offers
    fi
    builtin compadd "$@"
}

zle-line-init() {
    for cubby_line in ${(f)"$(<$CUBBY_LINES)"}; do
        BUFFER=$cubby_line CURSOR=$#cubby_line
        zle complete-word
    done
    BUFFER=exit
    zle accept-line
}
zle -N zle-line-init
setopt zle
