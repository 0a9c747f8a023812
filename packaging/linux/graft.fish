complete -c graft -n __fish_use_subcommand -a "(graft --help | string replace -rf '^ +graft ([a-z][a-z-]*).*' '\$1')"
complete -c graft -l profile -x -a "(graft profile list | string sub -s 3)" -d 'Use this profile'
complete -c graft -l patch -r -d 'Apply a patch file'
complete -c graft -l model -x -d 'Use this model'
complete -c graft -l machine -x -a '(__fish_print_hostnames)' -d 'Work on another machine'
complete -c graft -l via -x -d 'Reach it with this command'
complete -c graft -l session -x -d 'Open this session'
complete -c graft -l safe-mode -d 'Run only the shipped plugins'
complete -c graft -l dump-config -d 'Print both plugin trees'

function __graft_verbs -a command
    graft $command --safe-mode --help | string replace -rf ".*graft $command ([a-z]+(?: \| [a-z]+)*).*" '$1' | string split ' | '
end
for command in agent session plugin profile mcp
    complete -c graft -f -n "test (commandline -opc)[-1] = $command" -a "(__graft_verbs $command)"
end
