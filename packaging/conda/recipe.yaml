# For rattler-build. It packs what the tarball holds; `scripts/package conda` sets the three variables.
package:
  name: gemello
  version: ${{ env.get("GEMELLO_VERSION") }}

source:
  path: ${{ env.get("GEMELLO_PREFIX") }}
  use_gitignore: false

build:
  number: 0
  script: cp -a bin share "$PREFIX"
  dynamic_linking:
    binary_relocation: false

requirements:
  run:
    - __glibc >=${{ env.get("GEMELLO_GLIBC") }}
    - bubblewrap

tests:
  - script:
      - gemello shell --ephemeral -- srun -A project -p boost_usr_prod -N2 hostname | grep lrdn0002

about:
  summary: A working twin of a Slurm supercomputer
  license: Apache-2.0
  license_file:
    - share/doc/gemello/LICENSE
    - share/doc/gemello/licences/
