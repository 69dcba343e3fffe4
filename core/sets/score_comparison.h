#pragma once

#include "core/base/job.h"
#include "core/sets/analysis.h"
#include "core/stats/separation.h"

// The scores side by side, on the images that one analysis counts.

namespace apn {

/// The same images ranked by another score, which the ranking must have. Only the distributions and the
/// outcomes are filled in. With a `tau`, which is for the analysis's own score, only the labelled images that
/// it accepts count.
Analysis rankedBy(const Analysis& analysis, Score score, std::optional<double> tau = std::nullopt,
                  bool withStandIns = true);

/// One series of the diagram before and after recalibration. That of p(x) has the metrics' own images.
Reliability reliabilityOf(const Analysis& analysis, Score score, Group group, Binning binning,
                          std::optional<double> tau);

/// Whether rankedBy() adds the model's stored stand-ins for unseen classes to the labelled images. It does
/// where those are all of the model's held-out ones, because the chance of being right is for a mix of the
/// two.
bool countsStandIns(const Analysis& analysis);

/// Where two scores put an image: the share of the in-distribution images that each ranks lower. Ties count
/// one half.
struct ScorePlaces
{
    const RankedRow* entry = nullptr;
    double own = 0; ///< by the analysis's score
    double other = 0;
};

/// The counted images, with those first that the two scores put furthest apart. The ranking must have both.
std::vector<ScorePlaces> disagreementsWith(const Analysis& analysis, Score other);

/// What the images cannot give is absent.
struct ScoreQuality
{
    Score score = Score::Confidence;
    std::size_t labelled = 0;
    std::optional<double> errorAuroc;
    std::optional<double> aurc;
    // For the scores that are chances, or might be taken for one.
    std::optional<double> ece;
    std::optional<double> smoothEce;
    std::optional<double> brier;
    std::vector<std::optional<Separation>> ood; ///< for each of the analysis's OOD sets
};

/// For each of the scores that the ranking has. Throws Cancelled.
std::vector<ScoreQuality> compareScores(const Analysis& analysis, std::span<const Score> scores,
                                        std::size_t bins, const Job& job = {}, std::size_t threads = 1);

} // namespace apn
