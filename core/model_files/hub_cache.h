#pragma once

#include "core/model/model.h"

#include <QString>

namespace apn {

// Backbones are kept in Hugging Face's own cache, in its own layout, so that a copy made by timm or by
// `hf download` is found, and ours is found by them. HF_HUB_CACHE and HF_HOME move it.

/// Whether the text has the form owner/name.
bool isHubName(const std::string& name);

/// Whether the fields have their proper form. They become parts of paths and addresses.
bool isWellFormed(const HubFile& file);

/// Whether these are exactly the file's bytes.
bool matches(QByteArrayView bytes, const HubFile& file);

/// Where the file is, or would be.
QString cachePath(const HubFile& file);

/// Where another file of its revision is, or would be; and the empty file that says that the revision has
/// none of that name.
QString snapshotPath(const HubFile& file, const QString& name);
QString absenceMark(const HubFile& file, const QString& name);

/// What FileLock takes to keep other downloads of the file out, huggingface_hub's too. It makes the folders
/// for that and for the file. Throws Error.
QString makeLockPath(const HubFile& file);

/// Where `hf auth login` keeps the user's token.
QString storedTokenPath();

/// The cached version of a repository's main branch, if any.
std::optional<HubFile> cachedHubFile(const std::string& name);

/// `bytes` must match the file. Throws Error.
void storeInCache(const HubFile& file, QByteArrayView bytes);

} // namespace apn
