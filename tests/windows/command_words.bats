# How CMD is found, and what becomes of its arguments.
# shellcheck disable=SC1003,SC2034

load command

# script PATH LINE
script() {
    mkdir -p "$(dirname "$1")"
    printf '@%s\r\n' "$2" >"$1"
}

# with_path PATH ARG...: runs cubby lock. Wine puts WINEPATH before its own PATH.
with_path() {
    WINEPATH=$1 cubby lock a -- "${@:2}"
}

@test "awkward arguments reach CMD exactly" {
    WORDS=('' ' ' 'a b' '"' '""' '\' '\\' 'a b\' 'a b\\' '\"' '\\"' 'a"b c' $'\t' $'a\nb' '*' '%OS%'
        '^&|<>' é日本😀 -- '')
    same_words cubby lock a -- "$ACTOR" words
    same_words cubby once o -- "$ACTOR" words
}

@test "random arguments reach CMD exactly" {
    for seed in 1 2 3 4; do
        random_words "$seed" 500 '\' '\' '"' '"' ' ' $'\t' $'\n' a é 😀 '*' '%' '^' "'"
        same_words cubby lock a -- "$ACTOR" words
    done
}

@test "a program whose path has spaces and other scripts runs" {
    mkdir 'a b Ж'
    cp "$(unix_path "$ACTOR")" 'a b Ж/c d.exe'
    WORDS=(one)
    same_words cubby lock a -- 'a b Ж/c d' words
    same_words with_path "$CUBBY_PARENT\\a b Ж" 'c d' words
}

@test "a command line may have 32,766 characters, and no more" {
    # Only cubby's quotes make these words longer than cubby's own command line.
    mapfile -t WORDS < <(yes '*' | head -n 8000)
    local used=$((${#ACTOR} + 2 + 6 + 8000 * 4 + 1))
    WORDS+=("$(printf "%$((32766 - used - 2))s" '' | tr ' ' x)😀")
    same_words cubby lock a -- "$ACTOR" words
    WORDS[-1]+=x
    run -126 cubby lock a -- "$ACTOR" words "${WORDS[@]}"
    [[ $output == *'has 32767 characters, and the limit is 32766' ]]
}

@test "PATH is searched in order, and within a directory PATHEXT" {
    script first/tool.cmd 'exit /b 1'
    script first/tool.bat 'exit /b 2'
    script 'sec;ond/tool.bat' 'exit /b 3'
    mkdir first/tool.exe
    echo '#!/bin/sh' >first/tool
    run -2 with_path 'missing;first\;"sec;ond"' tool
    run -3 with_path '"sec;ond";first' tool
    run -1 with_path first TOOL.CMD
    script ext.cmd "set PATHEXT=.CMD;;.BAT& \"$INNER\" lock a -- first\\tool"
    run -1 "$WINE" cmd /c ext.cmd
}

@test "the current directory is searched only if PATH names it" {
    script tool.cmd 'exit /b 5'
    run -127 with_path ';;' tool
    [ "$output" = "cubby: cannot run 'tool': No such file or directory" ]
    run -127 with_path '' tool.cmd
    run -5 with_path . tool
    run -5 with_path '' ./tool
}

@test "what is missing gives 127, and what cannot be run 126" {
    mkdir folder
    echo text >text.txt
    run -127 cubby lock a -- ''
    run -127 cubby lock a -- 'C:\no\such'
    run -126 cubby lock a -- ./folder
    run -126 cubby lock a -- ./text.txt
    [[ $output == *'no program or batch file'* ]]
}

@test "a batch file like npm.cmd passes on what cmd.exe would act on" {
    script 'a b&c(d)/npm.cmd' "\"$ACTOR\" words %*"
    WORDS=(run '' 'a b' '--x=1,2' '&echo>broken' '|' '<' '^' '^^' '!OS!' '(' ')' 'dir\' 'a b\' éЖ)
    same_words with_path "$CUBBY_PARENT\\a b&c(d)" npm
    [ ! -e broken ]
    for seed in 1 2; do
        random_words "$seed" 100 '\' ' ' a é '&' '|' '<' '>' '^' '!' '(' ')' ';' = , '*'
        same_words with_path "$CUBBY_PARENT\\a b&c(d)" npm
    done
}

@test "a batch file sees a plain word without quotes" {
    script tool.bat 'if "%1"=="--dry-run" exit /b 4'
    run -4 cubby lock a -- ./tool --dry-run
}

@test "what no quoting makes safe for a batch file is refused, however the file is spelled" {
    script tool.cmd 'echo>ran'
    script 100%/tool.cmd 'echo>ran'
    for word in '"&echo>broken' '%OS%' $'a\nb' $'a\rb' $'\x1a'; do
        run -126 cubby lock a -- ./tool "$word"
        [[ $output == *'a batch file cannot safely be given'* && ${#lines[@]} = 1 ]]
    done
    for name in ./tool.CMD './tool.cmd. .' './tool.cmd ' 100%/tool; do
        run -126 cubby lock a -- "$name" "$([ "$name" = 100%/tool ] || echo '"&echo>broken')"
        [[ $output == *'a batch file cannot safely be given'* ]]
    done
    run -126 cubby lock a -- ./tool "$(printf '%8191s' '')"
    [[ $output == *'the limit is 8191' ]]
    [ ! -e ran ]
    [ ! -e broken ]
}
