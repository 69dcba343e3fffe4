#pragma once

#include "core/domain/job.h"

#include <QStringList>

namespace apn {

/// The file name endings, in lower case, of the formats that readImage() decodes.
const QStringList& decodableSuffixes();

// Both listings go by the name's ending in any letter case, pass over hidden files and systems' own folders,
// and sort by code point, so that the order is the same on every machine. They include photograph formats
// that cannot be decoded, such as HEIC, so that those are reported and not silently left out.

/// The images directly in a folder.
QStringList imagesIn(const QString& folder);

/// The images at any depth. Links are followed, each folder once. A subfolder that cannot be read is a
/// notice. Throws Error if there is no image.
QStringList imagesUnder(const QString& folder, const Job& job = {});

} // namespace apn
