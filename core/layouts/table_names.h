#pragma once

#include <QString>

#include <optional>

namespace apn {

/// How much a table's name says that it holds labels.
enum class Promise : std::uint8_t {
    Format, ///< _classes.csv: it goes before the folders
    Sure,   ///< train.csv: a fault in it is a refusal
    Likely, ///< HAM10000_metadata.csv: it is one only if no other table has labels
    Little, ///< any other: it needs a column with a usual name for labels
};

struct LabelFile
{
    QString name;
    Promise promise = Promise::Little;
    const char* layout = "Images with a table of labels";
};

/// Nothing if the name is no table's, or is that of a table of attributes or of points.
std::optional<LabelFile> labelFileCalled(const QString& name);

} // namespace apn
