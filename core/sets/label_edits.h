#pragma once

#include "core/sets/scores.h"

#include <unordered_map>

namespace apn {

struct LabelEdit
{
    Edit kind = Edit::None;
    std::string label; ///< the new one, if it is relabelled

    bool operator==(const LabelEdit&) const = default;
};

/// The edits of one dataset or table, by editName().
using SetEdits = std::unordered_map<std::string, LabelEdit>;

/// What an image's edits and tags go by: its name or, in a table without paths, its row.
std::string editName(const ScoredImage& image);

/// How many images of a set have each edit.
struct EditCounts
{
    std::size_t relabelled = 0;
    std::size_t excluded = 0;

    void add(Edit edit);
    bool changeFigures() const { return relabelled + excluded > 0; }
    /// Such as "3 relabelled and 1 excluded".
    std::string text() const;
};

/// The word for it in files.
const char* nameOf(Edit edit);

} // namespace apn
