# fish completion for cubby-lint.

complete -c cubby-lint -s p -r -d 'Take files and flags from a compilation database'
complete -c cubby-lint -s j -l jobs -x -d 'Analyse this many files at once'
complete -c cubby-lint -l per-file -d 'Check each file on its own'
complete -c cubby-lint -l no-cache -d 'Neither read nor write cached summaries'
complete -c cubby-lint -l fix -d 'Apply the fixes that are certain'
complete -c cubby-lint -l strict -d 'Also report patterns that are often harmless'
complete -c cubby-lint -l format -x -a 'text sarif' -d 'Form of the findings'
complete -c cubby-lint -l baseline -r -d 'Show only findings that an earlier run lacks'
complete -c cubby-lint -l disable -x -d 'Leave out the findings of a check' \
    -a 'cubby-check-then-use \
        cubby-fixed-tmp-path \
        cubby-insecure-temp-name \
        cubby-loose-permissions \
        cubby-path-prefix-compare \
        cubby-realpath-then-open \
        cubby-swallowed-eacces'
complete -c cubby-lint -l models -r -d 'Read what functions do from a models file'
complete -c cubby-lint -l option -x -d 'Name functions to the checks' \
    -a 'Builders= RandomSources= Resolvers= TempDirSources='
complete -c cubby-lint -l clang-tidy -r -a '(__fish_complete_command)' -d 'Run this clang-tidy'
complete -c cubby-lint -l plugin -r -d 'Load this plugin'
complete -c cubby-lint -s h -l help -d 'Show help'
complete -c cubby-lint -l version -d 'Show the version'
