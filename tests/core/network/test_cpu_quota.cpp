#include "core/network/graph/cpu_quota.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

class TestCpuQuota : public QObject
{
    Q_OBJECT

private slots:
    void theLeastOfAGroupAndThoseAboveItCounts()
    {
        const Scratch scratch;
        const auto cores = [&] { return coresOfQuota(scratch.path(u"root"_s).toStdString()); };
        QCOMPARE(cores(), std::nullopt);
        scratch.write(u"root/proc/self/cgroup"_s, "0::/jobs/one\n");
        scratch.write(u"root/sys/fs/cgroup/jobs/one/cpu.max"_s, "max 100000\n");
        QCOMPARE(cores(), std::nullopt);
        scratch.write(u"root/sys/fs/cgroup/jobs/cpu.max"_s, "250000 100000\n");
        QCOMPARE(cores(), 3);
        scratch.write(u"root/sys/fs/cgroup/jobs/one/cpu.max"_s, "10000 100000\n");
        QCOMPARE(cores(), 1);
    }

    void aContainerOfVersion1SeesOnlyItsOwnGroup()
    {
        const Scratch scratch;
        const auto cores = [&] { return coresOfQuota(scratch.path(u"root"_s).toStdString()); };
        scratch.write(u"root/proc/self/cgroup"_s, "3:cpuset:/\n2:cpu,cpuacct:/docker/abc\n");
        scratch.write(u"root/sys/fs/cgroup/cpu/cpu.cfs_period_us"_s, "100000\n");
        scratch.write(u"root/sys/fs/cgroup/cpu/cpu.cfs_quota_us"_s, "-1\n");
        QCOMPARE(cores(), std::nullopt);
        scratch.write(u"root/sys/fs/cgroup/cpu/cpu.cfs_quota_us"_s, "400000\n");
        QCOMPARE(cores(), 4);
    }
};

APN_TEST(TestCpuQuota, QCoreApplication)
#include "test_cpu_quota.moc"
