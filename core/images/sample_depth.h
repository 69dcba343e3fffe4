#pragma once

#include "core/base/job.h"

#include <QStringList>

// A camera of 10, 12 or 14 bits often stores its samples in 16, with no tag that says so. Such a file is
// "untagged" here. One depth holds for all of a dataset's untagged files, or its dark images would be
// brightened and its bright ones not. The depth is remembered for each file, for the whole process, so that
// its thumbnail, its heatmaps and its figures show the pixels that were scored.

namespace apn {

struct SampleDepth
{
    int bits = 0;        ///< 0 if the images have no untagged file
    bool chosen = false; ///< by the user, and not found from the samples

    /// Such as "16-bit files are read as 12 bits, as you chose."; empty without bits.
    std::string text() const;

    bool operator==(const SampleDepth&) const = default;
};

/// What some samples say of their depth.
struct SampleRange
{
    unsigned usedBits = 0; ///< all samples, or-ed together
    bool fromBytes = true; ///< each is a byte twice over, as when 8 bits are widened to 16

    void add(const SampleRange& other);
    /// 16 if the samples were widened, and else the fewest of 8, 10, 12, 14 and 16 that hold them.
    int depth() const;
};

/// The depth of these images, which readImage() uses for them from now on. Finding it takes decoding them
/// all, so it is kept in the user's cache until a file changes. If 256 files of each ending hold no untagged
/// one, the rest are not looked at. Throws Cancelled.
SampleDepth settleSampleDepth(const QStringList& paths, const Job& job);

/// The same for a depth that is known. One that was chosen is not found anew.
void setSampleDepth(const QStringList& paths, SampleDepth depth);

/// The user's choice for all files, in place of finding their depth. 0 withdraws it.
void chooseSampleDepth(int bits);

/// 0 if the file's own samples are to decide.
int sampleDepthOf(const QString& path);

} // namespace apn
