name: Set up gemello
description: Puts gemello on PATH, so that later steps can run tests on a private Slurm cluster.
inputs:
  machine:
    description: A built-in machine or a machine file, which becomes GEMELLO_MACHINE. By default Leonardo.
    required: false
  tarball:
    description: The path of a tarball of scripts/package. Without one, this revision is built and cached.
    required: false
runs:
  using: composite
  steps:
    - id: source
      if: inputs.tarball == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action" key'
    - if: inputs.tarball == ''
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/gemello-package
        key: gemello-${{ runner.arch }}-${{ steps.source.outputs.key }}
    - shell: bash
      env:
        MACHINE: ${{ inputs.machine }}
        TARBALL: ${{ inputs.tarball }}
      run: '"$GITHUB_ACTION_PATH/packaging/action" install'
