#pragma once

#include "core/model/model.h"
#include "tests/support/test_files.h"

// What the benchmarks of large runs share.

namespace apn::test {

/// A run of the model with made-up numbers, which serve only for timing. Every row's file exists, as a link
/// to a sample, so thumbnails are really made. With `arrays` it has every score, peaks, embeddings in
/// clusters and sketches, of which one in a hundred is a copy.
QString generateRun(const Scratch& scratch, const Model& model, std::size_t rows, bool arrays);

/// Calls `step` with 0, 1, 2… and prints the median and the longest time that it and its repainting took.
void timeSteps(const char* what, int times, const std::function<void(int)>& step);

void printPeakMemory();

} // namespace apn::test
