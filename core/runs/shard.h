#pragma once

#include "core/base/job.h"
#include "core/sets/filter.h"

#include <QStringList>

namespace apn {

inline constexpr std::size_t mostShards = 100'000;

/// One of several parts of a dataset's split, which are scored apart.
struct Shard
{
    std::size_t number = 1; ///< from 1 to `count`
    std::size_t count = 1;
    SplitChoice split = SplitChoice::Any;

    /// It goes by a hash of the image's name alone, so it is the same on every machine.
    bool holds(std::string_view imageName) const;
    /// "2/8"
    std::string text() const;

    bool operator==(const Shard&) const = default;
};

/// Joins finished runs of all the shards of one dataset and one model into a new run, which equals one that
/// was scored whole. It returns the number of images. Throws Error or Cancelled, and then writes nothing.
std::size_t mergeShards(const QStringList& runs, const QString& output, const Job& job = {});

} // namespace apn
