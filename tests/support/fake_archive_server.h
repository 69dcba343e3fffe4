#pragma once

#include "core/datasets/archive_download.h"
#include "tests/support/fake_server.h"
#include "tests/support/test_files.h"

namespace apn::test {

/// Serves writeToyDataset() on loopback as a .tgz file, as a dataset's makers would.
struct FakeArchiveServer
{
    FakeArchiveServer();

    QByteArray bytes;
    DatasetArchive archive;
    qsizetype cutAfter =
        -1; ///< how many bytes it sends before it drops the connection and goes away; -1 for all
    bool honoursRanges = true;
    FakeServer server;
};

} // namespace apn::test
