#pragma once

#include "core/sets/label_edits.h"

#include <QString>

#include <set>
#include <unordered_map>

namespace apn {

/// The user's tags on one set's images, by editName().
using SetTags = std::unordered_map<std::string, std::set<std::string>>;
/// By the path of the set, so they outlast its being closed.
using AllTags = std::map<QString, SetTags>;

/// Null if the image has none. `tags` may be null too.
const std::set<std::string>* tagsOf(const SetTags* tags, const ScoredImage& image);

/// An image's tags with "; " between them.
std::string tagText(const SetTags* tags, const ScoredImage& image);

} // namespace apn
