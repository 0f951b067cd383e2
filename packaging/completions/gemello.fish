function __gemello_complete
    set -l current (commandline --current-token --cut-at-cursor)
    gemello --complete (commandline --current-process --tokenize --cut-at-cursor)[2..] "$current"
end
complete --command gemello --condition 'count (__gemello_complete) > /dev/null' --no-files --arguments '(__gemello_complete)'
