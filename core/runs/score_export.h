#pragma once

#include "core/base/job.h"
#include "core/sets/scores.h"

#include <QString>

namespace apn {

/// An image to export, with what the window knows of it beside its scores.
struct ExportedImage
{
    const ScoreSet* set = nullptr;
    const ScoredImage* image = nullptr;
    QString imageFolder;
    std::string tags;
};

/// A table that readPredictionTable() reads back with the same scores and names, and with the `notes` on its
/// sets. Throws Cancelled.
std::string predictionTableText(std::span<const ExportedImage> images, const std::string& notes = {},
                                const Job& job = {});

/// Writes that table. Atomic. Throws Error or Cancelled.
void writePredictionTable(const QString& path, std::span<const ExportedImage> images,
                          const std::string& notes = {}, const Job& job = {});

/// Copies the images into `folder`, under their set's name and their own subfolders. It replaces no file, and
/// returns how many it copied; each failure is a notice. Throws Cancelled.
std::size_t copyImages(const QString& folder, std::span<const ExportedImage> images, const Job& job = {});

} // namespace apn
