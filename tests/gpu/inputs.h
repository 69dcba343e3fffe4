#pragma once

#include "core/model/model.h"
#include "core/network/graph/device.h"
#include "core/scoring/scoring_loop.h"

#include <filesystem>

namespace apn::test {

inline constexpr std::size_t attributes = 312;

/// The JPEG files in a folder and below it, repeated without end.
class Photos
{
public:
    explicit Photos(const std::filesystem::path& folder);

    /// It reads the file anew. Each repeat is resized a little differently, so that it counts as another
    /// image. Any thread.
    Crop crop(std::size_t image) const;
    std::vector<RgbImage> crops(std::size_t count) const;

private:
    std::vector<std::filesystem::path> m_files;
};

Matrix randomMatrix(std::size_t rows, std::size_t columns);

/// From the backbone that check.py wrote, and any heads with it. The rest is made up, in the built-in model's
/// sizes.
Model readModel(const std::filesystem::path& path, const Photos& photos);

} // namespace apn::test
