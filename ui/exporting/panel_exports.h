#pragma once

#include "ui/exporting/export_content.h"

// Explanations and galleries.

namespace apn {

/// For the GUI thread. Throws Error.
Drawing drawPictures(const ExportSpec& spec, const ExportContent& content);

/// A row for each attribute of each explained image.
Table attributeTable(const ExportContent& content);
/// For each explained image, the largest terms of its class against the rival. Throws Error.
Table contributionTable(const ExportSpec& spec, const ExportContent& content);
/// A row for each of a gallery's images.
Table galleryTable(const ExportContent& content);
/// Confidences, as images x attributes x rows x columns, in the order of attributeTable(). Throws Error if
/// the images have different numbers of them.
Array heatmapArray(const ExportContent& content);

} // namespace apn
