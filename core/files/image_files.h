#pragma once

#include "core/base/job.h"

#include <QStringList>

namespace apn {

/// The file name endings, in lower case, of the formats that readImage() decodes.
const QStringList& decodableSuffixes();

// The listings go by the name's ending in any letter case, pass over hidden files and systems' own folders,
// and sort by code point, so that the order is the same on every machine.

bool isImageName(QStringView name);

/// The images directly in a folder.
QStringList imagesIn(const QString& folder);

/// The subfolder of a folder that has exactly one and is not full of files, or else nothing.
QString soleSubfolder(const QString& folder);

/// What a folder holds at any depth, by names that start from it.
struct FolderFiles
{
    QStringList images;
    QStringList others;
    QStringList clutter;    ///< hidden, or a system's own. Such folders are not entered
    QStringList unreadable; ///< folders, by their whole paths
    bool allPresent = true; ///< no image is a broken link, or is out of reach under its name
};

/// Links are followed, each folder once. A subfolder that cannot be read, or a link to one that leads
/// nowhere, is a notice. Throws Error if there is no such folder.
FolderFiles filesUnder(const QString& folder, const Job& job);

/// The whole paths of those images. Throws Error if there is none.
QStringList imagesUnder(const QString& folder, const Job& job = {}, QStringList* unreadable = nullptr);

/// Whether a file that was not found may only be hidden: by a folder that cannot be entered, a link that
/// leads nowhere, or a folder without images or subfolders, which is how a share looks that is not mounted.
bool isOutOfReach(const QString& path);

} // namespace apn
