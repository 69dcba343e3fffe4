#pragma once

#include "core/base/job.h"
#include "core/model/model.h"

#include <QByteArray>
#include <QUrl>

namespace apn {

// Requests to huggingface.co, or to HF_ENDPOINT, with the user's token. They block, on any thread. With
// HF_HUB_OFFLINE set they fail without connecting. A failure to download is an HttpError.

/// The address of the file, for people too.
QUrl downloadUrl(const HubFile& file);

/// The `model.safetensors` that a repository's main branch has now, also if the repository was renamed.
/// Unless it `persists`, it asks only once.
HubFile lookUpOnHub(const std::string& name, bool persists, const Job& job);

/// Puts the file into the cache, going on from where an earlier try stopped, and returns its bytes, which
/// match its hash. Throws Error if the cache cannot be written.
QByteArray downloadFromHub(const HubFile& file, const Job& job);

inline constexpr qint64 mostConfigBytes = 16 << 20;

/// A small file of the same revision, from the cache if it is there. It is empty if there is none of that
/// name.
QByteArray configOnHub(const HubFile& file, const QString& name, const Job& job);

} // namespace apn
