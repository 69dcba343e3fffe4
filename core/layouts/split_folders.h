#pragma once

#include "core/layouts/folder_tree.h"

namespace apn {

struct SplitFolder
{
    ListedFolder folder;
    Split split = Split::None;
};

/// Folders that lie side by side, sorted by what their names suggest.
struct Siblings
{
    std::vector<SplitFolder> splits;
    std::vector<ListedFolder> others;

    /// How many of train, val and test there are.
    std::size_t kinds() const;
    bool haveClassFolders() const;
};

/// A name such as seg_train counts only beside one such as seg_test, or beside a split with the same classes,
/// because bullet_train is a class.
Siblings sortSiblings(const std::vector<ListedFolder>& folders);

/// Whether those that are named like splits are splits, and not classes with such a name. Throws Error about
/// `source` if nothing tells.
bool areSplits(const Siblings& siblings, const QString& source);

} // namespace apn
