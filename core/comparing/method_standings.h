#pragma once

#include "core/comparing/method_results.h"

namespace apn {

/// The first columns. After them, each OOD set has its AUROC and then its FPR at 95% TPR.
enum MethodColumn : std::uint8_t {
    AccuracyColumn,
    EceColumn,
    BrierColumn,
    ErrorAurocColumn,
    AurcColumn,
    FirstOodColumn
};

/// One method's figure in one column, over the seeds that give it.
struct Standing
{
    std::optional<double> mean;
    std::optional<double> deviation; ///< the sample's, which needs two seeds
    /// It beats every other method in 99.5% of the resamples of the images and the seeds. Another score of
    /// the same classifier wins with it, if it has the same figure in all of them.
    bool wins = false;
};

/// Per method, and per column.
using Standings = std::vector<std::vector<Standing>>;

/// Throws Cancelled.
Standings standingsOf(const MethodResults& results, std::size_t threads = 1, const Job& job = {});

} // namespace apn
