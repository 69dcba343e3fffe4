#pragma once

#include "core/reporting/scored_input.h"

// Puts what a search has found in terms of prototypes. These read the runs' peaks, and throw Error. Scores
// without peaks give no clues.

namespace apn {

class RunFile;

/// A prototype, and the place in an image where it speaks.
struct Clue
{
    const RankedRow* entry = nullptr;
    std::size_t prototype = 0; ///< in the vocabulary of the image's set
    Peak peak;
    double weight = 0; ///< how much it says, to compare with the clues beside it
};

/// How strongly each prototype matches in some images.
struct Profile
{
    std::vector<double> mean;
    std::vector<double> variance;
    std::vector<Clue> best; ///< per prototype, in the image that it matches best
};

class ClueFinder
{
public:
    /// The input must outlive it.
    explicit ClueFinder(const ScoredInput& input);
    ~ClueFinder();
    Q_DISABLE_COPY_MOVE(ClueFinder)

    std::vector<Peak> peaksOf(const RankedRow& entry);

    /// The prototypes that are unusually strong both in the image and in another with these peaks.
    std::vector<Clue> shared(const RankedRow& entry, std::span<const Peak> other, std::size_t most);
    /// Those by which the image is more like one class of the ranking than like the other.
    std::vector<Clue> speakingFor(const RankedRow& entry, std::int32_t wanted, std::int32_t other,
                                  std::size_t most);
    /// Those that are stronger in the one class than in the other, each in its best image of that class.
    std::vector<Clue> tellingApart(std::int32_t wanted, std::int32_t other, std::size_t most);

    const std::string& nameOf(const Clue& clue) const;

private:
    const RunFile* runOf(std::size_t set);
    /// From a sample of the images with that label. noIndex stands for all images.
    const Profile& profileOf(std::int32_t label);

    const ScoredInput* m_input;
    std::vector<std::unique_ptr<RunFile>> m_runs;
    std::vector<std::vector<const RankedRow*>> m_samples; ///< per class
    std::map<std::int32_t, Profile> m_profiles;
};

} // namespace apn
