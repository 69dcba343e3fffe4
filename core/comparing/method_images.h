#pragma once

#include "core/comparing/method_results.h"

// What the methods made of each image, as CSV. These throw Cancelled.

namespace apn {

/// Every round's answers, from which all the figures follow.
std::string answersAsCsv(const MethodResults& results, const Job& job);

struct ScoreFile
{
    std::string set; ///< its name
    std::string text;
};

/// Tables of predictions from the first seed, with APN's class and a column for each method's score: the test
/// images, and then each OOD set that those heads have scored.
std::vector<ScoreFile> scoreFilesOf(const MethodResults& results, const Job& job);

} // namespace apn
