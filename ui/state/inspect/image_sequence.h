#pragma once

#include <QStringList>

namespace apn {

/// The images that the arrow keys step through, and where in them the user is.
struct ImageSequence
{
    QStringList paths;
    qsizetype index = 0;

    QString current() const { return paths.value(index); }
    bool canStep(qsizetype steps) const { return index + steps >= 0 && index + steps < paths.size(); }
};

/// For one file, its folder's images; for a sample, the samples; otherwise the files themselves. It reads a
/// folder, so it belongs on a worker.
ImageSequence sequenceFor(const QStringList& files);

} // namespace apn
