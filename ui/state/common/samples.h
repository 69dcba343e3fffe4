#pragma once

#include <QList>
#include <QString>

namespace apn {

/// A photograph that is built into the program.
struct Sample
{
    QString path;
    QString title;
    QString credit;
};

/// The first is the one that the window opens with.
const QList<Sample>& samples();

/// Null unless the path is a sample's.
const Sample* sampleAt(const QString& path);

} // namespace apn
