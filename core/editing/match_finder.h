#pragma once

#include "core/editing/teaching.h"
#include "core/training/study.h"

namespace apn {

/// Where an image matches a prototype best.
struct FoundMatch
{
    Pointing pointing;
    double confidence = 0;
    std::string patch; ///< a JPEG file
};

struct FoundMatches
{
    std::vector<FoundMatch> best;
    std::vector<FoundMatch> doubtful; ///< those nearest to halfway between the best and the usual match
    std::size_t searched = 0;         ///< images
};

/// Searches images for a prototype that is being taught. It keeps their features, so only the first search
/// waits for the network. For one thread at a time.
class MatchFinder
{
public:
    static constexpr qsizetype mostImages = 2000;

    /// Nothing refers to the model afterwards.
    MatchFinder(const Model& model, const QStringList& paths, BatchRunner network, const Device& device);

    /// Calls back with what it has so far, until all images are searched. It passes over those that are
    /// `marked`, and unreadable ones. Throws Error or Cancelled.
    void search(const std::vector<float>& direction, const QStringList& marked,
                const std::function<void(FoundMatches)>& onFound, const Job& job);

private:
    std::vector<PlannedImage> m_unread;
    Study m_study;
};

} // namespace apn
