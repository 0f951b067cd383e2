#!/usr/bin/env bash
# Reaches a twin of Leonardo as a tool on a laptop would: by ssh and rsync, with a certificate that expires.
# It needs gemello on PATH, and Debian's openssh-server, rsync and jq.
set -euo pipefail

[[ ${1-} == --in-twin ]] || exec gemello shell --ephemeral -- "$0" --in-twin

laptop=$(mktemp -d)
trap 'rm -rf "$laptop"' EXIT
cd "$laptop"

# The ssh, scp and sftp of this folder know the login node as `leonardo`.
PATH=$(gemello login-node --json | jq -r .bin):$PATH
password=$(gemello login-node enrol --json | jq -r .password)

get_certificate() {
    GEMELLO_PASSWORD=$password GEMELLO_OTP=$(gemello login-node code) gemello login-node certificate
}

get_certificate
mkdir study
cat > study/job.sh << 'END'
#!/bin/bash
#SBATCH --account=project --partition=boost_usr_prod --nodes=2 --time=5 --output=nodes.txt
srun hostname | sort
END
rsync -a study leonardo:
job=$(ssh leonardo 'cd study && sbatch --parsable --wait job.sh')
scp -q leonardo:study/nodes.txt .
cat nodes.txt

echo "The next morning, the certificate has expired:"
gemello advance 13h
if ssh leonardo true; then exit 1; fi
get_certificate
ssh leonardo sacct -XnP -o State -j "$job"
