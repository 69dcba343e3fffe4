#pragma once

#include "core/layouts/open_dataset.h"
#include "core/layouts/split_words.h"
#include "tests/support/test_files.h"

namespace apn::test {

/// "name=class:split" for each image, with - for no split.
inline QStringList contentsOf(const Dataset& dataset)
{
    QStringList lines;
    for (const DatasetImage& image : dataset.images) {
        const std::string label =
            image.classIndex == DatasetImage::unlabelled ? "" : dataset.classNames[image.classIndex];
        lines.append(image.name +
                     QString::fromStdString('=' + label + ':' +
                                            (image.split == Split::None ? "-" : nameOf(image.split))));
    }
    return lines;
}

/// Writes a file for each of the words, which may go on as those of contentsOf() do.
inline void touch(const Scratch& scratch, const QString& names, const QString& folder = {})
{
    for (const QString& name : names.split(u' ', Qt::SkipEmptyParts)) {
        scratch.write(folder + name.section(u'=', 0, 0), name.toUtf8());
    }
}

/// Those words in the order of contentsOf(), without the files that are no images of the dataset.
inline QStringList expectedContents(const QString& names)
{
    QStringList lines = names.split(u' ').filter(u"=");
    std::ranges::sort(lines, {}, [](const QString& line) { return line.section(u'=', 0, 0); });
    return lines;
}

} // namespace apn::test
