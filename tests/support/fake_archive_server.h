#pragma once

#include "core/datasets/archive_download.h"
#include "tests/support/test_files.h"

#include <QTcpServer>

namespace apn::test {

/// Serves writeToyDataset() on loopback as a .tgz file, as a dataset's makers would.
struct FakeArchiveServer
{
    FakeArchiveServer();

    QTcpServer server;
    QByteArray bytes;
    DatasetArchive archive;
    qsizetype cutAfter = -1; ///< how many bytes a reply sends before the connection drops; -1 for all
    bool honoursRanges = true;
    QList<qsizetype> starts; ///< the first byte that each request asked for
};

} // namespace apn::test
