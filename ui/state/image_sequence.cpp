#include "ui/state/image_sequence.h"

#include "core/pipeline/images/image_files.h"
#include "ui/state/samples.h"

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

ImageSequence sequenceFor(const QStringList& paths, const Job& job)
{
    ImageSequence sequence;
    for (const QString& path : paths) {
        const QFileInfo info(path);
        if (info.isDir()) {
            sequence.paths += inNaturalOrder(imagesUnder(info.absoluteFilePath(), job));
        } else if (paths.size() > 1) {
            sequence.paths.append(info.absoluteFilePath());
        } else {
            sequence.paths = neighboursOf(info.absoluteFilePath());
            sequence.index = sequence.paths.indexOf(info.absoluteFilePath());
        }
    }
    return sequence;
}

} // namespace apn
