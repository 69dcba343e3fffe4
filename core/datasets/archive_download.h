#pragma once

#include "core/base/job.h"

#include <QUrl>

namespace apn {

/// A dataset as a .tgz file on its makers' server.
struct DatasetArchive
{
    QString name; ///< of the folder that it is unpacked into
    QUrl url;
    qint64 bytes = 0;
    QByteArray md5; ///< in hex, as its makers publish it
};

DatasetArchive cubArchive();

/// Downloads the archive into `folder`, going on from where an earlier try stopped, checks its hash and
/// unpacks it. Returns the dataset's folder, which appears only once it is whole; if it is there already,
/// nothing is done. Throws Error or Cancelled.
QString downloadDataset(const DatasetArchive& archive, const QString& folder, const Job& job);

} // namespace apn
