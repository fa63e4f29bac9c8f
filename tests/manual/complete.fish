# See complete.bash.

set fish_complete_path $argv[1]
source $argv[1]/cubby.fish

for line in (cat $argv[2])
    # fish offers "--scope=boot", and follows a word with a tab and its description.
    for word in (complete -C $line | string replace -r '\t.*' '' | string replace -r '^-.*=' '')
        echo "$line|$word"
    end
end
