#include <gmock/gmock.h>

#include "site/slurm_export.h"
#include "support/small_machine.h"

namespace gemello::testing {
namespace {

TEST(ExportConf, APartitionsAllowedQosMakeItsDeniedOnesVoid) {
    Machine machine = small_machine();
    machine.partitions[all_partition].allow_qos = {normal_qos, high_qos};
    machine.partitions[gpu_partition].allow_qos = {high_qos};
    for (Partition& partition : machine.partitions) partition.deny_qos = {high_qos};

    const std::string conf = slurm_conf_text(machine);
    EXPECT_THAT(conf, ::testing::HasSubstr(" AllowQos=normal,high\nPartitionName=gpu "));
    EXPECT_THAT(conf, ::testing::HasSubstr(" AllowQos=high\nPartitionName=far "));
    EXPECT_THAT(conf, ::testing::EndsWith(" DenyQos=high\n"));
}

}  // namespace
}  // namespace gemello::testing
