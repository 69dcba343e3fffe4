#pragma once

#include "core/findings/stored_rows.h"

namespace apn {

struct CopyGroup
{
    std::vector<const RankedRow*> images; ///< the training images first
    bool exact = false;                   ///< all have the same bytes
    bool acrossSplits = false;            ///< not all are on one side of training, validation and test
};

struct Copies
{
    std::vector<CopyGroup> groups; ///< those across splits first, and then the largest
    std::string note;
};

/// "train", "val" or "test": the part that the image has had, in its dataset or for the model.
const char* sideOf(const RankedRow& entry);

/// The groups of copies among all the input's images that are not excluded, if one of a group is wanted.
/// Throws Error or Cancelled.
Copies findCopies(const ScoredInput& input, const Wanted& wanted, const Job& job);

} // namespace apn
