#pragma once

#include "core/sets/scores.h"

// What another classifier's scores need before they can be ranked, and what its class probabilities add.

namespace apn {

/// Puts a score of any range between 0 and 1, and keeps its order. And back.
double rawScoreOnUnitScale(double score);
double rawScoreFrom(double unitScore);
inline constexpr const char* rawScoreScale = "1/2 + atan(asinh(score) / 2) / π";

/// What is fitted on a table's own rows is fitted this many times, each time for the rows that were left out.
inline constexpr std::size_t crossFitFolds = 5;

/// Gives each row, whose id is its row of `probabilities`, its p_temperature and p_correct. Its temperature
/// is fitted on labelled rows outside its own fold, and on none that trained the classifier. Returns the
/// temperature of all those rows, or nothing if they are fewer than 20 or have fewer than 5 errors.
std::optional<double> crossFitTemperature(std::vector<ScoredImage>& rows, const Matrix& probabilities);

/// The row's p_temperature and p_correct.
void setChanceAt(double temperature, ScoredImage& row, const Matrix& probabilities);

/// Each file is read alone, but one classifier's files must be read alike. A raw score that happens to lie
/// between 0 and 1 in one file is scaled as in the others, a probability of one class becomes a confidence
/// also where no labels gave it away, and OOD sets take the temperature of the in-distribution one. Throws
/// Error for raw scores beside what are surely probabilities.
void readAlike(std::vector<ScoreSet>& sets);

} // namespace apn
