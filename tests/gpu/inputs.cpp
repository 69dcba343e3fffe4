#include "tests/gpu/inputs.h"

#include "core/base/error.h"
#include "core/base/on_threads.h"
#include "core/network/fitting/reference_fitting.h"
#include "core/network/graph/backbone_graph.h"
#include "core/network/inference/network.h"

#include <cstdio>
#include <fstream>
#include <jpeglib.h>
#include <random>

namespace apn::test {
namespace {

/// With the library that OpenCV uses in the program. It ends the process if the file is damaged.
RgbImage readJpeg(const std::filesystem::path& path)
{
    std::vector<unsigned char> bytes(std::filesystem::file_size(path));
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    jpeg_error_mgr errors{};
    jpeg_decompress_struct jpeg{.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, bytes.data(), bytes.size());
    jpeg_read_header(&jpeg, TRUE);
    jpeg.out_color_space = JCS_RGB;
    jpeg_start_decompress(&jpeg);
    RgbImage photo = RgbImage::black(
        {.width = static_cast<int>(jpeg.output_width), .height = static_cast<int>(jpeg.output_height)});
    for (int y = 0; y < photo.size.height; ++y) {
        JSAMPROW row = &photo.pixels[photo.offset(0, y)];
        jpeg_read_scanlines(&jpeg, &row, 1);
    }
    jpeg_destroy_decompress(&jpeg);
    return photo;
}

Weights readArrays(const std::filesystem::path& path)
{
    std::ifstream file(path, std::ios::binary);
    Weights arrays;
    std::string name;
    for (std::size_t rank = 0; file >> name >> rank;) {
        Array& array = arrays[name];
        array.shape.resize(rank);
        std::int64_t count = 1;
        for (std::int64_t& size : array.shape) {
            file >> size;
            count *= size;
        }
        array.values.resize(count);
        file.ignore().read(reinterpret_cast<char*>(array.values.data()), count * std::int64_t{sizeof(float)});
    }
    return arrays;
}

/// Each prototype lies between two cells of the first image, so that its cosines are as high as a trained
/// one's.
Heads headsFor(const Weights& backbone, const RgbImage& crop)
{
    const std::size_t width = graphOf(backbone, {}).featureWidth;
    Heads heads{.prototypes = randomMatrix(attributes, width),
                .classWeights = randomMatrix(attributes, width),
                .pooling = Pooling::Attention};
    const std::vector<float> cells = Network(backbone, {}, heads, {}).features(crop).values;
    for (std::size_t index = 0; index < heads.prototypes.values.size(); ++index) {
        heads.prototypes.values[index] +=
            cells[index % cells.size()] + cells[(index + ((7 + (index / width / 5)) * width)) % cells.size()];
    }
    return heads;
}

} // namespace

Photos::Photos(const std::filesystem::path& folder)
{
    std::ranges::copy_if(std::filesystem::recursive_directory_iterator(folder), std::back_inserter(m_files),
                         [](const std::filesystem::path& path) { return path.extension() == ".jpg"; });
    if (m_files.empty()) {
        throw Error(folder.string(), "there is no .jpg file in it");
    }
    std::ranges::sort(m_files);
}

Crop Photos::crop(std::size_t image) const
{
    const Preprocessing preprocessing{.shorterSide = 248 + static_cast<int>(image / m_files.size() % 17)};
    const RgbImage photo = readJpeg(m_files[image % m_files.size()]);
    return {.pixels = cropImage(photo, preprocessing), .geometry = cropGeometry(photo.size, preprocessing)};
}

std::vector<RgbImage> Photos::crops(std::size_t count) const
{
    std::vector<RgbImage> all(count);
    onThreads(count, threadsOf({}), [&](std::size_t image) { all[image] = crop(image).pixels; });
    return all;
}

Matrix randomMatrix(std::size_t rows, std::size_t columns)
{
    std::minstd_rand random(rows * columns);
    Matrix matrix = Matrix::zeros(rows, columns);
    std::ranges::generate(matrix.values,
                          [&] { return std::uniform_real_distribution(-0.02F, 0.02F)(random); });
    return matrix;
}

Model readModel(const std::filesystem::path& path, const Photos& photos)
{
    constexpr std::size_t classes = 200;
    Model model{.classes = {.names = std::vector<std::string>(classes),
                            .attributes = randomMatrix(attributes, classes),
                            .seen = std::vector(classes, true)},
                .embeddedBackbone = readArrays(path)};
    const auto take = [&](const char* name) {
        const Array array = std::move(model.embeddedBackbone.extract(name).mapped());
        return Matrix{
            .rows = attributes, .columns = array.values.size() / attributes, .values = array.values};
    };
    if (model.embeddedBackbone.contains("prototypes")) {
        model.heads = {.prototypes = take("prototypes"),
                       .classWeights = take("class_weights"),
                       .pooling = Pooling::Attention};
        model.classes.attributes = take("class_attributes");
    } else {
        model.heads = headsFor(model.embeddedBackbone, photos.crop(0).pixels);
    }
    std::vector<std::int64_t> labels(mostNeighbours);
    std::ranges::generate(labels, [next = 0]() mutable { return next++ % 150; });
    model.reference = fitReference(randomMatrix(mostNeighbours, model.heads.prototypes.columns), labels);
    return model;
}

} // namespace apn::test
