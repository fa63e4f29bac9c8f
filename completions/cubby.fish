# fish completion for cubby. It never runs cubby, which would make a root.

# Prints the operands so far on one line, without options and their values, up to and with a "--".
function __cubby_operands
    set -l operands
    set -l is_value 1 # passes over "cubby" itself
    for word in (commandline -opc)
        if test $is_value = 1
            set is_value 0
        else if contains -- $word -a --app --scope --parent --key --timeout --root --from --to \
                --allow --base --deny --audit --sha256 -m --mode --max-{bytes,entries,depth} \
                --server-version --cwd --env --grace --deny-glob --read-only --read-only-glob \
                --glob --owner --file --slots --busy-exit
            set is_value 1
        else if test "x$word" = x--
            set -a operands $word
            break
        else if not string match -q -- '-*' $word
            set -a operands $word
        end
    end
    printf '%s\n' "$operands"
end

# Whether the operands so far match this regular expression.
function __cubby_at
    __cubby_operands | string match -qr -- $argv[1]
end

# Completes what follows "--" as a command line of its own.
function __cubby_inner_command
    set -l words (commandline -opc)
    set -e words[1..(contains -i -- -- $words)]
    set words (string escape -- $words) (commandline -ct)
    complete -C "$words"
end

# __cubby_option COMMANDS ARGUMENTS...: an option for where the operands start with COMMANDS.
function __cubby_option
    complete -c cubby -n "__cubby_at '^(?!.*--\$)($argv[1])( |\$)'" $argv[2..-1]
end

set -l directory -x -a '(__fish_complete_directories)'

complete -c cubby -f
complete -c cubby -n "__cubby_at '^(lock|once|socket|spill) .*--\$'" -a '(__cubby_inner_command)'
complete -c cubby -n "__cubby_at '^check --\$'" -F

set -l first -c cubby -n "__cubby_at '^\$'" -a
complete $first path -d 'Print the root'
complete $first lock -d 'Run a command under a lock'
complete $first flag -d 'Set, test, clear or wait for a flag'
complete $first socket -d 'Start, replace or stop the server of a socket'
complete $first once -d 'Run a command until it has succeeded once'
complete $first spill -d 'Put standard input in a private file'
complete $first status -d 'Show what is in the root'
complete $first doctor -d 'Explain how the root is chosen'
complete $first clean -d 'Remove what is provably dead'
complete $first fs -d 'Work on files beneath a directory'
complete $first copy -d 'Copy between confined directories'
complete $first check -d 'Judge paths by a policy'

complete -c cubby -n "__cubby_at '^flag\$'" -a 'set test clear wait'
complete -c cubby -n "__cubby_at '^socket\$'" -a 'path ensure stop log'
complete -c cubby -n "__cubby_at '^fs\$'" -a 'read write ls find stat readlink mkdir chmod rm rmdir mv'

__cubby_option '.*' -s a -l app -x -d 'Use the root of this app'
__cubby_option '.*' -l scope -x -a 'auto boot persistent' -d 'How long the root lasts'
__cubby_option '.*' -l parent $directory -d 'Keep the root in this directory'
__cubby_option '.*' -l strict -d 'Make every warning an error'
__cubby_option '.*' -s q -l quiet -d 'Hide warnings'
__cubby_option '.*' -s h -l help -d 'Show help'
__cubby_option '.*' -s V -l version -d 'Show the version'

__cubby_option 'lock|once|flag|socket|spill' -l key -x -d 'Tell this name from others'
__cubby_option 'lock|once|flag wait|socket (ensure|stop)' -l timeout -x -d 'Exit 75 after this long'
__cubby_option 'lock|once|flag wait|socket (ensure|stop)' -l busy-exit -x -d 'Exit with this instead of 75'
__cubby_option once -l reset -d 'Forget that it has succeeded'
__cubby_option lock -l file -r -F -d 'Lock this file instead of a name'
__cubby_option lock -l slots -x -d 'Let this many hold it at once'
__cubby_option lock -l nowait -d 'Exit 75 at once if the lock is held'
__cubby_option lock -l shared -d 'Hold it together with other shared holders'
__cubby_option 'socket ensure' -l activate -d 'Hand the server its listening socket'
__cubby_option 'socket ensure' -l server-version -x -d 'Replace a server of another version'
__cubby_option 'socket ensure' -l cwd $directory -d 'Run the server in this directory'
__cubby_option 'socket ensure' -l env -x -d 'Set a variable for the server'
__cubby_option 'socket ensure' -l clear-env -d 'Pass the server no other variables'
__cubby_option 'socket stop' -l grace -x -d 'The time from TERM to KILL'
__cubby_option spill -l remove -d 'Remove the file instead'
__cubby_option 'status|doctor|clean|fs (ls|find|stat|readlink)' -l json -d 'Print JSON'
__cubby_option clean -l dry-run -d 'Only list what would be removed'
__cubby_option clean -l force -d 'Also remove locks whose holder died'

__cubby_option 'fs|copy|check' -l deny -r -F -d 'Refuse this path and all beneath it'
__cubby_option 'fs|copy|check' -l deny-glob -x -d 'Refuse what this pattern matches'
__cubby_option 'fs|copy|check' -l read-only -r -F -d 'Refuse to change this path and all beneath it'
__cubby_option 'fs|copy|check' -l read-only-glob -x -d 'Refuse to change what this pattern matches'
__cubby_option 'fs|copy|check' -l follow-allowed -d 'Follow symlinks that end in an allowed directory'
__cubby_option 'fs|copy' -l audit -r -F -d 'Append a JSON line for each refusal'
__cubby_option 'fs|copy' -l cross-mounts -d 'Allow paths to cross mounts'
__cubby_option 'fs|copy' -l portable-names -d 'Refuse names that are unsafe on Windows'
__cubby_option fs -l root $directory -d 'Stay beneath this directory'
__cubby_option fs -l follow-symlinks -d 'Follow relative symlinks that stay inside'
__cubby_option 'fs read' -l sha256 -x -d 'Print the file only if it has this digest'
__cubby_option 'fs (read|write)|copy' -l max-bytes -x -d 'Refuse more than this'
__cubby_option 'fs (write|mkdir)' -s m -l mode -x -d 'Permissions, in octal'
__cubby_option 'fs (write|mv)|copy' -s n -l no-replace -d 'Fail if the destination exists'
__cubby_option 'fs write|copy' -l no-sync -d 'Do not wait for the disk'
__cubby_option 'fs write' -l edit -d 'Save as an editor does'
__cubby_option 'fs write' -l in-place -d 'Overwrite the file itself, not atomically'
__cubby_option 'fs find' -l glob -x -d 'List only what matches'
__cubby_option 'fs (ls|find)' -s l -l long -d 'Describe each entry'
__cubby_option 'fs mkdir' -s p -l parents -d 'Make parents too'
__cubby_option 'fs rm' -s r -l recursive -d 'Remove trees too'
__cubby_option copy -l from $directory -d 'Read beneath this directory'
__cubby_option copy -l to $directory -d 'Write beneath this directory'
__cubby_option copy -l skip-unsafe -d 'Warn of each refused entry and carry on'
__cubby_option copy -l skip-unreadable -d 'Warn of each unreadable entry and carry on'
__cubby_option copy -l keep-links -d 'Copy symlinks that stay inside the tree'
__cubby_option copy -l allow-hardlinks -d 'Copy files that have other names'
__cubby_option copy -l keep-times -d 'Keep modification times'
__cubby_option copy -l owner -x -d 'Give what is made to this UID:GID'
__cubby_option copy -l max-entries -x -d 'Refuse more files and directories'
__cubby_option copy -l max-depth -x -d 'Refuse more levels of directories'

__cubby_option 'fs|copy|check' -l allow $directory -d 'Allow this directory and all beneath it'
__cubby_option check -l allow-all -d 'Allow every path that is not denied'
__cubby_option check -l write -d 'Ask whether each path may be written'
__cubby_option check -l on-disk -d 'Also deny what cubby fs would refuse'
__cubby_option check -l base $directory -d 'Start relative paths here'
__cubby_option check -l verify-roots -d 'Warn of roots that are missing or behind a symlink'
__cubby_option check -l stdin -d 'Read a path from each line'
__cubby_option check -s 0 -l null -d 'Read paths that end in NUL'
