#include "ui/state/inspect/image_sequence.h"

#include "core/files/image_files.h"
#include "ui/state/common/samples.h"

#include <QCollator>
#include <QFileInfo>

namespace apn {
namespace {

/// As a file manager shows them: "img2" before "img10", whatever the letter case.
QStringList inNaturalOrder(QStringList paths)
{
    QCollator collator{QLocale(QLocale::English)};
    collator.setNumericMode(true);
    std::ranges::stable_sort(paths, collator);
    return paths;
}

QStringList neighboursOf(const QString& file)
{
    QStringList paths;
    if (sampleAt(file) != nullptr) {
        std::ranges::transform(samples(), std::back_inserter(paths), &Sample::path);
        return paths;
    }
    paths = imagesIn(QFileInfo(file).path());
    if (!paths.contains(file)) {
        paths.append(file); // hidden, or with an ending that is not an image's
    }
    return inNaturalOrder(paths);
}

} // namespace

ImageSequence sequenceFor(const QStringList& files)
{
    ImageSequence sequence;
    for (const QString& file : files) {
        sequence.paths.append(QFileInfo(file).absoluteFilePath());
    }
    if (files.size() == 1) {
        const QString file = sequence.paths.front();
        sequence.paths = neighboursOf(file);
        sequence.index = sequence.paths.indexOf(file);
    }
    return sequence;
}

} // namespace apn
