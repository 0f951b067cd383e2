#!/usr/bin/env bash
# Draws where the ranks of a hybrid GPU job land on Ascend, checks that a real step is told the same, and writes the
# node for lstopo.
set -euo pipefail

step=(--partition=quad --nodes=1 --ntasks-per-node=4 --cpus-per-task=22 --gpus-per-node=4 --gpu-bind=closest)

gemello place -m ascend "${step[@]}"

echo
echo "What srun tells the tasks:"
# shellcheck disable=SC2016
gemello shell -m ascend --ephemeral -- srun --account=project --label --cpu-bind=verbose "${step[@]}" \
    sh -c 'echo "CUDA_VISIBLE_DEVICES=$CUDA_VISIBLE_DEVICES"' 2>&1 | sort

echo
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
gemello export hwloc -m ascend --node-type quad --out "$folder/quad.xml"
if command -v lstopo-no-graphics >/dev/null; then
    lstopo-no-graphics --input "$folder/quad.xml" --only osdev
else
    echo "To look at it, install lstopo: Debian has it in hwloc-nox."
fi
