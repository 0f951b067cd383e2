# shellcheck shell=bash disable=SC2016,SC2119
# Containers, through the host's Apptainer or Singularity.

# shellcheck source=tests/e2e/twin.sh
source "$(dirname "${BASH_SOURCE[0]}")/twin.sh"

# Where scripts/setup-workloads puts it.
PATH=$PATH:$REPOSITORY/build/apptainer/bin

needs_containers() {
    command -v apptainer > /dev/null || command -v singularity > /dev/null || skip "Apptainer is not installed"
    [[ $(ldd "$(command -v busybox)" 2>&1) == *"not a dynamic"* ]] || skip "busybox-static is not installed"
    start_booster
    needs_node_views
}

# Leaves the folder `root`, and an image of it.
build_image() {
    needs_containers
    mkdir -p root/{bin,dev,etc,proc,sys,tmp}
    cp "$(command -v busybox)" root/bin
    for program in cat env hostname id ls sh touch; do ln -s busybox "root/bin/$program"; done
    touch root/etc/{group,passwd}
    echo inside > root/etc/mark
    apptainer --silent build image.sif root
}

test_the_example_builds_an_image_and_runs_it_both_ways() {
    needs_containers
    sbatch -QW -o out -e errors "$REPOSITORY/examples/container.sh" || fail "$(cat errors)"
    assert_equal "$(sort out)" "Apptainer: a small image on lrdn0001
Apptainer: a small image on lrdn0002
Pyxis: a small image on lrdn0001
Pyxis: a small image on lrdn0002"
}

test_a_container_sees_the_sites_folders_and_the_jobs_gpus() {
    build_image
    sbatch -QW --gres=gpu:2 -o out -e errors --wrap 'echo shared > $WORK/file
        singularity exec image.sif cat /etc/mark /leonardo_work/project/file
        singularity --quiet exec --nv image.sif nvidia-smi -L | grep -c A100' || fail "$(cat errors)"
    assert_equal "$(xargs < out)" "inside shared 2"
    assert_contains "$(srun --gres=gpu:1 --container-image=./image.sif nvidia-smi)" "This is the twin's nvidia-smi"
}

test_pyxis_runs_each_task_in_the_image() {
    build_image
    for image in ./image.sif "$PWD/root"; do
        assert_equal "$(srun -N2 --container-image="$image" sh -c 'echo $SLURM_PROCID $(hostname) $(cat /etc/mark) $PWD' | sort)" \
            $'0 lrdn0001 inside /\n1 lrdn0002 inside /'
    done
    assert_fails 3 "Exited with exit code 3" srun --container-image=./image.sif sh -c 'exit 3'
    echo '0-1 cat /etc/mark' > programs
    assert_equal "$(srun -n2 --container-image=./image.sif --multi-prog programs)" $'inside\ninside'
}

test_a_task_in_a_container_reaches_the_mpi_bootstrap() {
    build_image
    local task='echo cmd=get_universe_size >&"$PMI_FD"; read -r answer <&"$PMI_FD"; echo $answer $OMPI_MCA_hwloc_base_topo_file'
    assert_equal "$(srun -N2 --container-image=./image.sif sh -c "$task" | uniq)" "cmd=universe_size rc=0 size=2"
    assert_equal "$(srun -N2 apptainer --silent exec image.sif sh -c "$task" | uniq)" "cmd=universe_size rc=0 size=2"
}

test_pyxis_shows_only_what_is_mounted() {
    build_image
    mkdir data && echo given > data/file
    export PYXIS_CONTAINER_IMAGE=./image.sif
    assert_fails 1 "No such file" srun ls /leonardo_work
    assert_equal "$(srun --container-mounts=./data:/data --container-workdir=/data sh -c 'cat file; touch made')" given
    [[ -e data/made ]] || fail "the task's file is lost"
    assert_fails 1 "Read-only file system" srun --container-mounts="$PWD/data:/data:ro" touch /data/other
    assert_fails 1 "Read-only file system" srun touch /new
    srun --container-writable touch /new
    assert_equal "$(srun --container-remap-root id -u)" 0
}

test_pyxis_takes_an_enroot_image_with_its_variables() {
    build_image
    printf 'FIRST=from the image\nSECOND=image\n' > root/etc/environment
    mksquashfs root image.sqsh -quiet -no-progress
    assert_equal "$(FIRST=mine SECOND=mine THIRD=mine srun --container-image=./image.sqsh --container-env=SECOND \
        sh -c 'echo "$FIRST,$SECOND,$THIRD"')" "from the image,mine,mine"
}

test_a_named_container_lasts_with_its_job() {
    build_image
    sbatch -QW -o out --wrap '
        srun --container-image=./image.sif --container-name=kept --container-writable --container-mounts=.:/here \
            sh -c "echo changed > /etc/mark"
        srun --container-name=kept cat /etc/mark
        srun --container-image=./image.sif cat /etc/mark'
    assert_equal "$(cat out)" $'changed\ninside'
    assert_fails 1 'the job has no container "kept"' srun --container-name=kept true
}

test_sbatch_and_salloc_take_an_image_too() {
    build_image
    sbatch -QW -o out --container-image=./image.sif --wrap 'cat /etc/mark'
    assert_equal "$(cat out)" inside
    assert_equal "$(salloc -Q --container-image=./image.sif srun cat /etc/mark)" inside
}

test_cancelling_a_job_ends_its_container() {
    build_image
    mkfifo held
    job=$(submit --wrap 'srun --container-image=./image.sif --container-mounts=.:/here sh -c "exec 3> /here/held; busybox sleep 1000"')
    exec 3< held
    scancel "$job"
    # It ends when the last process that has the pipe does.
    cat <&3
    eventually in_state "$job" CANCELLED
}

test_pyxis_says_what_is_wrong_with_an_image() {
    build_image
    assert_fails 1 "only local images" srun --container-image='registry.example#group/image:1' true
    assert_fails 1 "./missing.sqsh: there is no such image" srun --container-image=./missing.sqsh true
    assert_fails 1 "/missing: there is nothing of this name to mount" \
        srun --container-image=./image.sif --container-mounts=/missing:/data true
}

test_a_missing_runtime_is_named() {
    PATH=$(dirname "$(command -v gemello)"):/usr/bin:/bin
    ! command -v apptainer singularity > /dev/null || skip "Apptainer is installed for all users"
    start_booster
    touch image.sif
    assert_fails 1 "install the package apptainer" singularity exec image.sif true
    assert_fails 1 "install the package apptainer" srun --container-image=./image.sif true
}
