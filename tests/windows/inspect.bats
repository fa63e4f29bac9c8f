#!/usr/bin/env bats
# How the command shows Windows's paths, and takes a parent.

load helpers

@test "--parent takes a Windows path, and path prints one" {
    mkdir other
    run -0 cubby -a app --parent "$(windows_path "$SCRATCH/other")" path
    [[ $output == "$(windows_path "$SCRATCH/other")\\app-"* ]]
    run -2 cubby -a app --parent '\other' path
    [[ $output == *"is relative"* ]]
}

@test "a table shows paths with slashes, and JSON as they are" {
    root=$(cubby -a app path)
    run -0 cubby -a app status
    [ "$output" = "root: ${root//\\//}" ]
    run -0 cubby -a app doctor
    [[ $output == *"${root//\\//}"* && $output != *\\* ]]
    [ "$(cubby -a app status --json | jq -r .root)" = "$root" ]
}
