# shellcheck shell=bash disable=SC2016
# Modules, through the host's module system.

unset LMOD_CMD MODULES_CMD MODULEPATH

needs_lmod() { [[ -x /usr/share/lmod/lmod/libexec/lmod ]] || skip "Lmod is not installed"; }

# on MACHINE SCRIPT [OPTION...]: runs it in a shell of a new twin.
on() { SBATCH_ACCOUNT=project SLURM_ACCOUNT=project gemello shell --ephemeral -m "$1" "${@:3}" -- bash -euc "$2"; }

write_lab() {
    mkdir -p host
    printf '#!/bin/sh\necho "solving $*"\n' > "host/it's"
    chmod +x "host/it's"
    PATH=$PWD/host:$PATH
    cat > lab.toml << 'EOF'
format = 1
name = "lab"
node_types.plain = { nodes = "n[1-2]", cores = 4, memory = "8G" }
partitions.main = { nodes = "ALL" }
[modules]
available = ["solver/1.0", "solver/2.0", "blas/3", "fast-blas/1", "data/7"]
defaults = ["solver/1.0"]
prefix = "/sw/{name}-{version}"
[modules.packages]
solver = { programs = { solve = ["no-such-program", "it's"], mesh = "no-such-mesher" }, install = "meshers", loads = ["data/7"] }
blas = { family = "blas" }
fast-blas = { family = "blas" }
data = { variables = { DATA_DIR = "{prefix}/v{version}", ODD = "$HOME [exit 1] \"a\" \\ } `b` 'c'" } }
EOF
}

check_the_rules_of_a_machine_file() {
    write_lab
    assert_equal "$(on lab.toml 'module load solver; solve "a b"; echo $LOADEDMODULES $DATA_DIR $DATA_HOME')" \
        $'solving a b\ndata/7:solver/1.0 /sw/data-7/v7 /sw/data-7'
    assert_equal "$(on lab.toml 'ml data; printenv ODD')" '$HOME [exit 1] "a" \ } `b` '"'c'"
    assert_fails 127 "no-such-mesher, which is not installed (Debian's package: meshers)" \
        on lab.toml 'module load solver/2.0; mesh'
    assert_fails 127 "solve: command not found" on lab.toml 'module load solver; module unload solver; solve'
    assert_equal "$(on lab.toml 'module load blas; module load fast-blas || true; echo $LOADEDMODULES' | grep -o blas | wc -l)" 1
    assert_fails 1 solver on lab.toml 'module load solver' --set modules.require_version=true --set modules.defaults=
}

test_lmod_follows_the_machine_file() {
    needs_lmod
    check_the_rules_of_a_machine_file
}

test_environment_modules_follows_the_machine_file() {
    # Debian cannot have both, so scripts/setup-workloads puts it there.
    MODULES_CMD=$(PATH=$PATH:$REPOSITORY/build/environment-modules/bin && command -v modulecmd) ||
        skip "Environment Modules is not installed"
    export MODULES_CMD
    assert_contains "$(on wilson 'module --version' 2>&1)" "Modules Release"
    check_the_rules_of_a_machine_file
}

test_ascend_wants_a_version() {
    needs_lmod
    assert_fails 1 "must be named with its version" on ascend 'module load gcc'
    assert_fails 1 "The twin has those of its machine file" on ascend 'module load gcc/1.0'
    assert_contains "$(on ascend 'module spider gcc' 2>&1)" gcc/13.2.0
    assert_equal "$(on ascend 'module load gcc/12.3.0; echo $LOADEDMODULES; g++ -dumpversion')" \
        "modules/sp2025:gcc/12.3.0"$'\n'"$(g++ -dumpversion)"
}

test_a_profile_opens_more_modules() {
    needs_lmod
    assert_fails 1 "cannot be loaded as requested" on leonardo 'module load cineca-ai'
    assert_equal "$(on leonardo 'module load profile/deeplrn cineca-ai; echo $LOADEDMODULES')" \
        profile/base:profile/deeplrn:python/3.11.7:cuda/12.2:cineca-ai/4.3.0
    assert_equal "$(on leonardo 'module purge; module load openmpi; echo $LOADEDMODULES')" openmpi/4.1.6--gcc--12.2.0
}

test_absent_software_is_named_once() {
    needs_lmod
    said=$(on leonardo 'module load cuda; module load cuda; module purge; module load cuda/12.6 python
                        srun -p boost_usr_prod bash -c "module purge; module load cuda/12.6; echo \$CUDA_HOME"' 2>&1)
    assert_equal "$(grep -c absent <<< "$said")" 1
    assert_contains "$said" "cuda/12.2 only sets its variables"
    assert_contains "$said" /leonardo/prod/opt/cuda/12.6
}

test_users_add_modulefiles_in_tcl_and_lua() {
    needs_lmod
    mkdir -p mine/{one,two}
    printf '#%%Module\nsetenv ONE tcl\n' > mine/one/1
    echo 'setenv("TWO", "lua")' > mine/two/2.lua
    chmod -R a+rX mine
    assert_equal "$(on leonardo 'module use "$PWD/mine"; module load one two; echo $ONE $TWO')" "tcl lua"
    assert_equal "$(MODULEPATH=$PWD/mine on leonardo 'module load one gcc; echo $ONE')" tcl
}

test_module_works_however_a_script_starts() {
    needs_lmod
    for start in '#!/bin/bash' '#!/bin/bash -l' '#!/bin/sh' '#!/usr/bin/env bash'; do
        printf '%s\nmodule load cuda\nsrun printenv CUDA_HOME\n' "$start" > job.sh
        on wilson 'sbatch -QW -o all -e /dev/null job.sh; sbatch -QW --export=NONE -o bare -e /dev/null <(sed s/srun// job.sh)'
        assert_equal "$(cat all bare)" $'/opt/cuda/12.2.1\n/opt/cuda/12.2.1'
    done
}

test_a_script_may_source_the_sites_profiles() {
    needs_lmod
    [[ $(on leonardo hostname) == login01 ]] || skip "bubblewrap does not work here"
    for profile in /etc/profile /etc/profile.d/modules.sh /etc/profile.d/lmod.sh; do
        assert_equal "$(on wilson "dash -c '. $profile; module load cuda; srun printenv CUDA_HOME'")" /opt/cuda/12.2.1
    done
}

test_many_jobs_load_modules_at_once() {
    needs_lmod
    on leonardo 'sbatch -QW -p boost_usr_prod -a 1-8 -o %a.out --wrap "module load python && python -c \"print(6 * 7)\""'
    assert_equal "$(cat ./*.out | xargs)" "42 42 42 42 42 42 42 42"
}

test_a_missing_module_system_is_named_and_all_else_works() {
    bwrap --dev-bind / / true || skip "bubblewrap does not work here"
    hidden=()
    [[ ! -d /usr/share/lmod ]] || hidden+=(--tmpfs /usr/share/lmod)
    if program=$(command -v modulecmd); then hidden+=(--ro-bind /dev/null "$(realpath "$program")"); fi
    said=$(bwrap --dev-bind / / "${hidden[@]}" gemello shell --ephemeral -m wilson -- \
        bash -c 'module load gcc; echo "status $?"; srun echo runs' 2>&1)
    assert_contains "$said" "install the package lmod"
    assert_contains "$said" $'status 1\nruns'
}

test_the_example_of_modules_runs() {
    needs_lmod
    on leonardo 'sbatch -QW -o out "$REPOSITORY/examples/modules.sh"'
    assert_contains "$(cat out)" "Python 3"
    assert_contains "$(cat out)" "my-tool is at /opt/my-tool"
}
