#include "ui/state/common/samples.h"

#include "core/files/file_io.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

QList<Sample> readSamples()
{
    constexpr qint64 maxBytes = 1 << 20;
    const QJsonArray entries =
        QJsonDocument::fromJson(readFile(u":/samples/samples.json"_s, maxBytes)).array();
    QList<Sample> list;
    for (const QJsonValue entry : entries) {
        list.append({.path = u":/samples/" + entry[u"file"].toString(),
                     .title = entry[u"title"].toString(),
                     .credit = entry[u"credit"].toString()});
    }
    return list;
}

} // namespace

const QList<Sample>& samples()
{
    static const QList<Sample> list = readSamples();
    return list;
}

const Sample* sampleAt(const QString& path)
{
    const auto found = std::ranges::find(samples(), path, &Sample::path);
    return found == samples().end() ? nullptr : &*found;
}

} // namespace apn
