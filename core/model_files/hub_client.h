#pragma once

#include "core/base/job.h"
#include "core/model/model.h"

#include <QByteArray>
#include <QUrl>

namespace apn {

// Requests to huggingface.co, or to HF_ENDPOINT, through the system's proxy and certificates. They block, on
// any thread, and need a QCoreApplication. With HF_HUB_OFFLINE set they fail without connecting. A failure is
// an Error with a cause and no file.

/// The address of the file, for people too.
QUrl downloadUrl(const HubFile& file);

/// The `model.safetensors` that a repository's main branch has now.
HubFile lookUpOnHub(const std::string& name, const Job& job);

/// The file's bytes, checked against its hash.
QByteArray downloadFromHub(const HubFile& file, const Job& job);

inline constexpr qint64 mostConfigBytes = 16 << 20;

/// A small file of the same revision. It is empty if there is none of that name.
QByteArray downloadConfig(const HubFile& file, const QString& name, const Job& job);

} // namespace apn
