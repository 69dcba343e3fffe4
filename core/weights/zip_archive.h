#pragma once

#include <QByteArrayView>

#include <map>
#include <optional>
#include <string_view>

namespace apn {

/// A zip archive's members by name, as views of its bytes. A compressed member has no view: torch.save
/// compresses none, so nothing is ever unpacked.
using ZipMembers = std::map<std::string_view, std::optional<QByteArrayView>>;

bool looksLikeZip(QByteArrayView bytes);

/// Reads zip and zip64. Throws Error, without a file name.
ZipMembers zipMembers(QByteArrayView bytes);

} // namespace apn
