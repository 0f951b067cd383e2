#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "advise/checking.h"
#include "support/pick.h"

namespace gemello::testing {
namespace {

/// Each command's words, with `|` between and `;` after; `?` before a guarded one and `&` before a concurrent one.
std::string commands_of(const std::string& text) {
    const ShellScript shell = read_shell_script(text, std::array<std::string, 1>{"SLURM_NNODES=4"});
    std::string all;
    for (const ShellCommand& command : shell.commands) {
        all += std::string(command.guarded ? "?" : "") + (command.concurrent ? "&" : "");
        for (const ShellWord& word : command.words) all += word.text + (&word == &command.words.back() ? ";" : "|");
    }
    return shell.complete ? all : all + "...";
}

TEST(Shell, FindsTheCommandsAndTheirWords) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"a 'b c' \"d e\" f\\ g \\\n h # i", "a|b c|d e|f g|h;"},
        {"N=2; L=\"srun -n $((N * SLURM_NNODES))\"; $L \"$L\"", "srun|-n|8|srun -n 8;"},
        {"a ${X:-3} ${SLURM_NNODES:-1} $X ~/y ${#X} $1", "a|3|4|$X|$HOME/y|$?|$?1;"},
        {"time env A=1 a >out 2>&1 <in | b &>x", "a;b;"},
        {"x=$(a `b` \")\"); c <(d)", "b;a|$?|);d;c|$?;"},
        {"if [ -f x ]; then a; else b; fi; c || d; e && f", "?[|-f|x|];?a;?b;c;?d;e;f;"},
        {"for i in 1 $(a); do b $i & done; ( c; d ) & e", "a;&b|$i;&c;&d;e;"},
        {"case $1 in (a|b) x;; *) y ;; esac; z", "?x;?y;z;"},
        {"f() { a; }\nfunction g {\n b\n}\nf", "?&a;?&b;f;"},
        {"a <<-'E' | b\n\tc\n\tE\nd <<<e", "a;b;d;"},
        {"L=(a b); [[ $x =~ (a|b) && 1 < 2 ]]; ((i++)); rm !(x)", "[[;rm|!$?;"},
        {"N=1; if a; then N=2; fi; b $N", "?a;b|$N;"},
        {"a && exit; b; exit 0\nc", "a;exit;b;exit|0;"},
        {"N=1; . env/bin/activate; a $N; . ./site.env; a $N ${M:-2}", ".|env/bin/activate;a|1;.|./site.env;a|$N|$M;"},
        {"a; b 'c", "a;..."},
    };
    for (const auto& [text, commands] : cases) EXPECT_EQ(commands_of(text), commands) << text;
}

TEST(Shell, StopsAtItsLimits) {
    std::string nested;
    std::string doubling = "A=x\n";
    for (int count = 0; count < 1000; ++count) {
        nested += "$(";
        doubling += "A=$A$A\n";
    }
    EXPECT_EQ(commands_of(nested), "...");
    EXPECT_LT(commands_of(doubling + "a $A").size(), 8U << 20);
}

RC_GTEST_PROP(Shell, AnyTextIsAssessedAndItsFixesComeToRest, ()) {
    const std::vector<std::string> pieces{
        "\n",  "\n", " ",       " ",  "#SBATCH ", "#!",      "/bin/sh", "--nodes=",  "-n",
        "2",   "=",  "$",       "${", "}",        "$(",      "(",       ")",         "'",
        "\"",  "`",  "\\",      "<<", "srun ",    "mpirun ", "-np ",    "torchrun ", "module load ",
        "if ", "fi", "case ",   ";;", "&",        "|",       "#",       "\u2013",    "\r",
        "~",   "x",  "export ", "[[ "};
    std::string text = one_in(4) ? "x" : script_of("-pboost_usr_prod -N2 --gres=gpu:2 -c2", "");
    for (int left = pick(0, 30); left > 0; --left) text += pieces[pick(0, static_cast<int>(pieces.size()) - 1)];
    const Assessment assessment = assessed(text);
    RC_ASSERT(assessment.rejected == (assessment.count(Severity::error) > 0));
    const std::string once = fixed(text);
    RC_ASSERT(fixed(once) == once);
    RC_ASSERT(assessment.rejected || !assessed(once).rejected || text.find("SBATCH", 90) != std::string::npos);
}

/// Its body starts on line 7.
std::string on_two_gpu_nodes(const std::string& body, int tasks = 4) {
    return script_of(fmt::format("-pboost_usr_prod -N2 --gres=gpu:4 --ntasks-per-node={} -c{}", tasks, 32 / tasks),
                     body);
}

/// Its body starts on line 5.
std::string on_two_cpu_nodes(const std::string& body) {
    return script_of("-pdcgp_usr_prod -N2 --ntasks-per-node=112", body);
}

TEST(Launches, NodesAreIdleWithoutALauncher) {
    EXPECT_EQ(codes(on_two_cpu_nodes("source env/bin/activate\ncd run\n./solver > log\necho done")), "idle-nodes@7");
    EXPECT_EQ(codes(on_two_cpu_nodes("srun -N1 -n112 ./solver")), "idle-nodes@5");
    for (const char* body :
         {"time srun ./solver", "$MPIRUN ./solver", "bash run.sh", "./run.sh", "L='mpirun -np 224'; $L ./solver",
          "hostname", "./prepare; srun ./solver; ./plot", "run() { srun \"$@\"; }; run ./solver",
          "for n in 1 2; do srun -N1 -n112 ./solver & done; wait", "eval \"srun ./solver\"",
          "./driver --nodes $SLURM_JOB_NODELIST", "export VASP='mpirun vasp'; python relax.py"}) {
        EXPECT_EQ(codes(on_two_cpu_nodes(body)), "") << body;
    }
}

TEST(Launches, RanksTimesThreadsMustFitTheCores) {
    EXPECT_EQ(codes(on_two_gpu_nodes("export OMP_NUM_THREADS=16\nsrun -c8 ./app")), "too-many-threads@7");
    EXPECT_EQ(codes(on_two_cpu_nodes("T=4\nOMP_NUM_THREADS=$T mpirun ./app")), "too-many-threads@6");
    EXPECT_EQ(codes(on_two_cpu_nodes("mpirun -x OMP_NUM_THREADS=8 ./app")), "too-many-threads@5");
    EXPECT_EQ(codes(on_two_cpu_nodes("export OMP_NUM_THREADS=8; mpirun -genv OMP_NUM_THREADS 1 ./app")), "");
    EXPECT_EQ(codes(script_of("-c4", "export OMP_NUM_THREADS=8\n./app")), "too-many-threads@3");
    for (const char* body :
         {"export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK\nsrun -c8 ./app", "OMP_NUM_THREADS=32\nsrun -c8 ./app",
          "export OMP_NUM_THREADS=32\n./prepare\nexport OMP_NUM_THREADS=8\nsrun -c8 ./app",
          "export OMP_NUM_THREADS=16\nsrun -n4 --ntasks-per-node=2 -c16 --gpus-per-task=2 ./app"}) {
        EXPECT_EQ(codes(on_two_gpu_nodes(body)), "") << body;
    }
}

TEST(Launches, MpirunMustAgreeWithTheTasks) {
    for (const char* body :
         {"mpirun -np 448 ./app", "mpiexec -n 8 ./app", "mpirun --bind-to core -np $((2 * SLURM_NTASKS)) ./app",
          "mpirun -ppn 128 ./app", "srun mpirun ./app"})
        EXPECT_EQ(codes(on_two_cpu_nodes(body)), "mpirun-mismatch@5") << body;
    for (const char* body :
         {"mpirun ./app -n 5000", "mpirun -np $SLURM_NTASKS ./app", "mpirun -np $1 ./app",
          "mpirun -np 2 ./mesh; mpirun -np 224 ./app", "export OMP_NUM_THREADS=28; mpirun -np 8 ./app",
          "mpirun -np 4 --map-by socket:PE=56 ./app"}) {
        EXPECT_EQ(codes(on_two_cpu_nodes(body)), "") << body;
    }
}

TEST(Launches, TorchrunMustAgreeWithTheNodesAndGpus) {
    for (const char* body :
         {"srun -c32 torchrun --nnodes=4 --nproc_per_node=4 t.py",
          "srun -c32 torchrun --nnodes 2 --nproc-per-node 8 t.py",
          "srun -c32 torchrun --nnodes=2 --nproc_per_node=2 t.py", "torchrun --nnodes=2 --nproc_per_node=4 t.py",
          "srun -c32 bash -c 'cd x; torchrun --nnodes=$SLURM_NNODES --nproc_per_node=8 t.py'",
          "srun -c32 python -m torch.distributed.run --nproc_per_node=4 t.py"}) {
        EXPECT_EQ(codes(on_two_gpu_nodes(body, 1)), "torchrun-mismatch@7") << body;
    }
    EXPECT_EQ(codes(on_two_gpu_nodes("srun -c8 torchrun --nnodes=2 --nproc_per_node=4 t.py")), "torchrun-mismatch@7");
    for (const char* body :
         {"srun -c32 torchrun --nnodes=$SLURM_NNODES --nproc_per_node=$SLURM_GPUS_ON_NODE t.py",
          "srun -c32 torchrun $ARGS t.py",
          "srun -c32 bash -c 'torchrun --nnodes=$SLURM_NNODES --node_rank $SLURM_NODEID --nproc_per_node=4 t.py'",
          "srun -c32 torchrun --nnodes=1:4 --nproc_per_node=gpu t.py --nnodes 7"}) {
        EXPECT_EQ(codes(on_two_gpu_nodes(body, 1)), "") << body;
    }
}

TEST(Launches, SrunDoesNotInheritCpusPerTask) {
    EXPECT_EQ(codes(on_two_gpu_nodes("srun ./app")), "srun-cpus-per-task@7");
    EXPECT_EQ(fixed(on_two_gpu_nodes("srun ./app")),
              on_two_gpu_nodes("srun --cpus-per-task=\"$SLURM_CPUS_PER_TASK\" ./app"));
    EXPECT_EQ(codes(on_two_gpu_nodes("export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK\nsrun ./app")), "");
    EXPECT_EQ(codes(on_two_gpu_nodes("srun hostname; srun -c8 ./app")), "");
    EXPECT_EQ(codes(on_two_gpu_nodes("srun ./app", 1)), "");
    EXPECT_EQ(codes(on_two_gpu_nodes("srun --ntasks-per-node=32 ./app")), "");
}

TEST(Launches, AStepThatSrunWouldRefuse) {
    for (const char* body :
         {"srun -n 448 ./app", "srun -N3 ./app", "srun --gres=gpu:1 ./app", "srun --ntask-per-node=2 ./app"})
        EXPECT_EQ(codes(on_two_cpu_nodes(body)), "step-refused@5") << body;
    EXPECT_EQ(codes(on_two_cpu_nodes("srun -c $SLURM_CPUS_PER_TASK ./app")), "unset-variable@5");
    EXPECT_EQ(codes(on_two_cpu_nodes("srun --mpi=cray_shasta -o $LOG ./app")), "");
}

TEST(Launches, GpusThatNoTaskCanUse) {
    const auto with_four = [](const std::string& body) {
        return codes(script_of("-pboost_usr_prod --gres=gpu:4 -n2", body));
    };
    for (const char* body : {"CUDA_VISIBLE_DEVICES=0 python t.py", "srun --gpus-per-task=1 ./app",
                             "srun --gpu-bind=single:1 ./app", "tar czf a.tgz a"})
        EXPECT_EQ(with_four(body), "unused-gpus@3") << body;
    EXPECT_EQ(with_four("srun ./app"), "unused-gpus@5");
    EXPECT_EQ(codes(script_of("-pboost_usr_prod -n4 --gpus-per-task=1", "python t.py")), "unused-gpus@5");
    for (const char* body : {"python t.py", "srun --gpus-per-task=2 ./app", "srun -n1 ./app", "sleep 60",
                             "for g in 0 1 2 3; do CUDA_VISIBLE_DEVICES=$g python t.py & done; wait",
                             "CUDA_VISIBLE_DEVICES=0,1 python a.py & CUDA_VISIBLE_DEVICES=2,3 python b.py; wait"}) {
        EXPECT_EQ(with_four(body), "") << body;
    }
}

TEST(Modules, AnUnknownOneIsAWarningOnlyWhereTheListIsComplete) {
    EXPECT_EQ(codes(script_of("-t60", "module load gcc/9.1"), "ascend"), "unknown-module@3");
    EXPECT_EQ(codes(script_of("-t60", "module load gcc/9.1")), "");
    EXPECT_EQ(notes(script_of("-t60", "module load gcc/9.1")), "unknown-module@3");
    EXPECT_EQ(codes(script_of("-t60", "module load cuda/12.1 || module load cuda/12.4.1"), "ascend"), "");
    EXPECT_EQ(codes(script_of("-t60", "module use ~/modules\nmodule load mine"), "ascend"), "");
    EXPECT_EQ(codes(script_of("-t60", "ml cuda/12.4 gcc/12.3.0; module unload intel; module load $X"), "ascend"), "");
}

TEST(Modules, AVersionOrAProfileIsAddedWhereThereIsOnlyOne) {
    EXPECT_EQ(fixed(script_of("-t60", "ml python gcc"), "ascend"), script_of("-t60", "ml python/3.12 gcc"));
    EXPECT_EQ(codes(script_of("-t60", "module load cineca-ai/4.3.0")), "module-needs-profile@3");
    EXPECT_EQ(fixed(script_of("-t60", "module load cineca-ai/4.3.0")),
              script_of("-t60", "module load profile/deeplrn cineca-ai/4.3.0"));
}

TEST(Network, OnlyComputeNodesOfAnOfflineSiteLackIt) {
    for (const char* body :
         {"pip install -r requirements.txt", "python -m pip install torch", "git clone https://example.org/a.git",
          "wget -q https://example.org/a", "conda install numpy", "git -C code pull",
          "singularity exec docker://ubuntu true", "huggingface-cli download a/b"}) {
        EXPECT_EQ(codes(script_of("-pdcgp_usr_prod", body)), "needs-internet@3") << body;
        EXPECT_EQ(codes(script_of("-t60", body)), "") << body;
        EXPECT_EQ(codes(script_of("-t60", body), "wilson"), "") << body;
    }
    for (const char* body :
         {"pip install --no-index torch", "pip install ./a.whl", "pip list", "curl http://localhost:8000/",
          "curl http://$HEAD:8000", "git clone ../a", "echo pip install a",
          "curl localhost -d '{\"image\":\"https://example.org/a\"}'", "# wget https://example.org", "conda activate a",
          "export https_proxy=a:1; pip install a"}) {
        EXPECT_EQ(codes(script_of("-pdcgp_usr_prod", body)), "") << body;
    }
}

TEST(Storage, BulkDataDoesNotBelongInHome) {
    for (const char* body : {"./t --checkpoint-dir $HOME/ckpt", "D=~/runs; ./t --output_dir=$D/1",
                             "export TMPDIR=${HOME}/tmp", "bwa mem a b > ~/a.sam", "tar xf a.tar -C $HOME/data",
                             "dd if=/dev/zero of=/leonardo/home/userexternal/me/big"}) {
        EXPECT_EQ(codes(script_of("-t60", body)), "home-io@3") << body;
    }
    for (const char* body : {"source $HOME/env/bin/activate", "cd $HOME/code; python ~/t.py --config ~/c.yaml",
                             "./t --output $WORK/a", "./t --output ~/loss.csv", "cp -r ~/data $TMPDIR"})
        EXPECT_EQ(codes(script_of("-t60", body)), "") << body;
}

TEST(Shell, AnotherLanguagesBodyIsNotReadAsShell) {
    EXPECT_EQ(codes("#!/usr/bin/env python3\n#SBATCH -pdcgp_usr_prod -N2\nimport os\nos.system('srun ./app')\n"), "");
}

}  // namespace
}  // namespace gemello::testing
