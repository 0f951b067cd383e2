# shellcheck shell=bash
# Each package, installed on a system that has only a shell and the C library.

# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

built=$(dirname "$(dirname "$(command -v gemello)")")

package() {
    grep -qx GEMELLO_STATIC:BOOL=ON "$built/CMakeCache.txt" || skip "packages are made of the release preset"
    "$REPOSITORY/scripts/package" --built "$built" --out packages "$1"
}

# Makes it in ./system. Its sbatch stands for an installed Slurm's.
make_bare_system() {
    needs bwrap busybox
    bwrap --ro-bind / / true || skip "bubblewrap does not work here"
    prepare_ordinary_user
    mkdir -p system/{usr/bin,etc,opt,tmp,proc,dev,home} home
    ln -s usr/bin system/bin
    cp "$(command -v busybox)" /bin/bash system/usr/bin
    for program in $(busybox --list); do [[ -e system/bin/$program ]] || ln -s busybox "system/bin/$program"; done
    # Of gemello's own libraries, only libm is taken; busybox's and bash's include libc.
    { ldd /bin/bash system/bin/busybox || true; } 2> /dev/null | grep -oP '\s\K/\S+' | xargs cp --parents -Lt system
    cp --parents -Lt system "$(ldd gemello | grep -oP '/\S+/libm\.so\.6')"
    echo "ada:x:$("${become[@]}" id -u):$("${become[@]}" id -g)::/home:/bin/sh" > system/etc/passwd
    printf '#!/bin/sh\necho "the real sbatch"\n' | install /dev/stdin system/bin/sbatch
    chmod -R a+rX system
    chmod 777 home
}

# run_the_main_job PREFIX: with the package in PREFIX of the bare system.
run_the_main_job() {
    local output
    output=$("${become[@]}" bwrap --ro-bind system / --bind home /home --tmpfs /tmp --unshare-pid --proc /proc --dev /dev \
        --clearenv --setenv HOME /home --setenv PATH "$1/bin:/usr/bin" --chdir /home bash -eu -s "$1" << 'END'
test "$(id -u)" != 0
gemello --version
cp "$1/share/doc/gemello/examples/gpu-job.sh" .
gemello check gpu-job.sh
gemello shell -- sbatch --wait gpu-job.sh < /dev/null
cat gpu-job-*.out
gemello stop
gemello generate --days 1 --out day.sacct
gzip day.sacct
gemello replay day.sacct.gz --out run
gemello describe -m nowhere 2>&1 || echo "status $?"
sbatch
END
    )
    for part in "$(gemello --version)" "gpu-job.sh: accepted" "rank 7 on lrdn0002 sees GPU" "status 2" "the real sbatch"; do
        assert_contains "$output" "$part"
    done
    assert_contains "$(head -c 100 home/run/report.html)" "<!doctype html>"
    assert_equal "$(jq '.jobs_run > 100 and .jobs_run == .jobs_read' home/run/summary.json)" true
    assert_contains "$(zcat "system$1/share/man/man1/gemello.1.gz")" "GEMELLO REPLAY"
    assert_equal "$(head -1 "system$1/share/bash-completion/completions/gemello")" "# shellcheck shell=bash"
}

test_the_tarball_runs_with_nothing_but_the_c_library() {
    make_bare_system
    tar -C system/opt --strip-components=1 -xf "$(package tar)"
    run_the_main_job /opt
    assert_equal "$(objdump -p system/opt/bin/gemello | grep -oP 'GLIBC_\K[0-9.]+' | sort -V | tail -1)" 2.34
}

test_the_deb_installs_beside_a_slurm() {
    needs dpkg
    make_bare_system
    deb=$(package deb)
    assert_equal "$(dpkg-deb --field "$deb" Depends)" "libc6 (>= 2.34)"
    assert_equal "$(dpkg-deb --fsys-tarfile "$deb" | tar -t | grep -v -e '/$' -e gemello || true)" ""
    mkdir -p system/var/lib/dpkg
    dpkg=(env PATH="$PATH:/usr/sbin" dpkg --root="$PWD/system" --log=/dev/null '--force-depends,not-root')
    "${dpkg[@]}" --install "$deb"
    run_the_main_job /usr
    "${dpkg[@]}" --purge gemello
    assert_equal "$(find system -name '*gemello*')" ""
}

test_the_conda_package_installs() {
    needs micromamba
    [[ -d $REPOSITORY/build/rattler-build ]] || needs rattler-build
    make_bare_system
    file=$(package conda)
    micromamba create -q -y --offline --root-prefix "$PWD/mamba" -p "$PWD/system/opt/env" "$file"
    run_the_main_job /opt/env
}

test_cmake_installs_the_program_and_its_manual() {
    cmake --install "$built" --prefix prefix > /dev/null
    assert_equal "$(ls prefix/bin)" gemello
    assert_equal "$(prefix/bin/gemello shell --ephemeral -- srun -A project -p boost_usr_prod hostname)" lrdn0001
    diff -r prefix/share/doc/gemello/docs "$REPOSITORY/docs"
}

test_the_action_puts_gemello_on_the_path_of_later_steps() {
    export RUNNER_TEMP=$PWD GITHUB_PATH=$PWD/path GITHUB_ENV=$PWD/env GITHUB_OUTPUT=$PWD/output RUNNER_ENVIRONMENT=self-hosted
    action=$REPOSITORY/packaging/action
    "$action" key && "$action" key
    [[ $(uniq output) =~ ^key=[0-9a-f]{64}$ ]] || fail "no steady key: $(cat output)"

    # As after a hit of the cache.
    package tar && mv packages gemello-package
    gemello describe -m wilson --toml > 'my site.toml'
    TARBALL='' MACHINE='my site.toml' "$action" install
    assert_equal "$(sed -n 2p env)" "$PWD/my site.toml"
    assert_contains "$(GEMELLO_MACHINE=$(sed -n 2p env) "$(cat path)/gemello" shell --ephemeral -- scontrol show config)" wilson
    assert_fails 2 nowhere env TARBALL="$(echo gemello-package/*)" MACHINE=nowhere "$action" install
}
