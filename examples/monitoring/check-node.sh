#!/bin/sh
# A node health check, for: gemello health --every 5m -- ./check-node.sh
# A twin's nodes have no parts that could break, so a file stands for a fault:
#   mkdir -p faults && echo 'GPU 2 fell off the bus' > faults/lrdn0007

if [ -e "faults/$SLURMD_NODENAME" ]; then
    cat "faults/$SLURMD_NODENAME"
    exit 1
fi
