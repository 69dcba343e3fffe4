#include "core/training/study.h"

#include "core/base/error.h"
#include "core/base/on_threads.h"
#include "core/files/fingerprints.h"
#include "core/images/decode.h"
#include "core/images/jpeg.h"

#include <QCryptographicHash>
#include <QFloat16>

#include <cmath>

namespace apn {
namespace {

/// One image on its way into a study.
struct Reading
{
    std::string hash;
    std::string cacheKey;
    std::string fault;
    ImageFeatures features;
    RgbImage crop; ///< if the network must run
};

/// As the cache keeps them, so that it makes no difference whether they came from there.
void roundToHalf(std::vector<float>& values)
{
    std::vector<qfloat16> halves(values.size());
    const float largest = std::numeric_limits<qfloat16>::max();
    std::ranges::transform(values, values.begin(),
                           [&](float value) { return std::clamp(value, -largest, largest); });
    qFloatToFloat16(halves.data(), values.data(), std::ssize(values));
    qFloatFromFloat16(values.data(), halves.data(), std::ssize(values));
}

} // namespace

Study::Study(const Model& model, BatchRunner network, const Device& device, std::size_t capacity)
    : m_preprocessing(model.preprocessing)
    , m_imported(model.isImported())
    , m_network(std::move(network))
    , m_pace(ScoringPace::interruptible(device))
    , m_cache(model)
    , m_features(device, capacity, FeatureCache::folder().toStdString())
{
    m_pace.decoders = threadsOf(device); // the network waits meanwhile
    m_pace.batchSize = std::max(m_pace.batchSize, 4 * m_pace.decoders);
}

Study::~Study()
{
    if (m_cachedBytes > 0) {
        FeatureCache::trim();
    }
}

void Study::read(std::span<const PlannedImage> images, const Job& job, std::size_t later)
{
    const std::int64_t before = std::ssize(m_examples);
    Progress progress{.stage = stages::features,
                      .done = before,
                      .total = before + static_cast<std::int64_t>(images.size() + later)};
    for (std::size_t first = 0; first < images.size(); first += m_pace.batchSize) {
        job.advance(progress);
        const std::span<const PlannedImage> batch = batchAt(images, first, m_pace.batchSize);
        readBatch(batch, job);
        progress.done += std::ssize(batch);
    }
    job.advance(progress);
}

void Study::readBatch(std::span<const PlannedImage> batch, const Job& job)
{
    std::vector<Reading> readings(batch.size());
    onThreads(batch.size(), m_pace.decoders, [&](std::size_t index) {
        Reading& reading = readings[index];
        try {
            ImageFile file(batch[index].path);
            reading.hash =
                QCryptographicHash::hash(file.bytes(), QCryptographicHash::Sha256).toHex().toStdString();
            const int bits = sampleDepthOf(batch[index].path);
            reading.cacheKey = reading.hash + (bits == 0 ? "" : "-" + std::to_string(bits));
            if (std::optional<ImageFeatures> cached = m_cache.find(reading.cacheKey)) {
                reading.features = std::move(*cached);
            } else {
                const RgbImage photo = file.decode();
                reading.crop = cropImage(photo, m_preprocessing);
                reading.features = {.crop = jpegOf(reading.crop), .photo = photo.size};
            }
        } catch (const Error& error) {
            reading.fault = error.what();
        }
    });
    std::vector<Reading*> fresh;
    std::vector<RgbImage> crops;
    for (Reading& reading : readings) {
        if (!reading.crop.pixels.empty()) {
            fresh.push_back(&reading);
            crops.push_back(std::move(reading.crop));
        }
    }
    std::vector<ClassifierOutput> outputs =
        crops.empty() ? std::vector<ClassifierOutput>() : m_network(crops, Detail::Features);
    onThreads(fresh.size(), m_pace.decoders, [&](std::size_t index) {
        ImageFeatures& features = fresh[index]->features;
        features.cells = std::move(outputs[index].features);
        features.classToken = std::move(outputs[index].classToken);
        features.logits = m_imported ? std::move(outputs[index].logits) : std::vector<double>();
        if (!std::ranges::all_of(features.cells.values, [](float value) { return std::isfinite(value); })) {
            throw Error({}, "the network's output is not finite", "Its weights are probably damaged.");
        }
        roundToHalf(features.cells.values);
        if (m_cachedBytes < FeatureCache::mostBytes) {
            m_cache.store(fresh[index]->cacheKey, features);
        }
    });
    for (const Reading* reading : fresh) {
        m_cachedBytes +=
            (2 * std::ssize(reading->features.cells.values)) + std::ssize(reading->features.crop);
    }
    for (std::size_t index = 0; auto& [hash, cacheKey, fault, features, crop] : readings) {
        PlannedImage image = batch[index++];
        if (!fault.empty()) {
            job.onNotice(fault + " It is left out.");
            continue;
        }
        features.cells.shape.insert(features.cells.shape.begin(), 1);
        m_features.addFeatures(std::exchange(features.cells, {}));
        image.print.content = contentPrint(hash);
        m_examples.push_back({.image = std::move(image),
                              .number = std::ssize(m_kept),
                              .crop = cropGeometry(features.photo, m_preprocessing)});
        m_kept.push_back(std::move(features));
    }
}

OutputSource Study::outputs(const Heads& heads, const Job& job) const
{
    Heads ofPrototypes = heads;
    ofPrototypes.own = {};
    return [this, source = outputsOfTrainer(m_features, ofPrototypes, job)](
               std::span<const Example> examples, const char* stage, const auto& visit) {
        source(examples, stage, [&](const Example& example, ClassifierOutput output) {
            output.logits = logits(example);
            output.classToken = m_kept[example.number].classToken;
            visit(example, std::move(output));
        });
    };
}

std::string Study::patch(const Example& example, Point centre) const
{
    return patchOf(decodeImage(QByteArray::fromStdString(m_kept[example.number].crop), example.image.path),
                   centre);
}

RgbImage squareAround(const RgbImage& image, Point centre, int side, Point* within)
{
    side = std::clamp(side, 1, std::min(image.size.width, image.size.height));
    const auto start = [side](double middle, int length) {
        return std::clamp(static_cast<int>(std::lround(middle - (side / 2.0))), 0, length - side);
    };
    const int left = start(centre.x, image.size.width);
    const int top = start(centre.y, image.size.height);
    if (within != nullptr) {
        *within = {.x = (centre.x - left) / side, .y = (centre.y - top) / side};
    }
    RgbImage part = RgbImage::black({.width = side, .height = side});
    for (int y = 0; y < side; ++y) {
        std::copy_n(&image.pixels[image.offset(left, top + y)], RgbImage::channels * side,
                    &part.pixels[part.offset(0, y)]);
    }
    return part;
}

std::string patchOf(const RgbImage& crop, Point centre)
{
    constexpr int mostPixels = 96;
    const int side = crop.size.width;
    const RgbImage part = squareAround(crop, {.x = centre.x * side, .y = centre.y * side}, side * 3 / 8);
    return jpegOf(part.size.width > mostPixels ? reducedImage(part, mostPixels) : part);
}

void addToRecord(ImageRecord& record, std::span<const Example> examples)
{
    for (const auto& [role, set] :
         {std::pair(Role::Training, &record.trained), std::pair(Role::Calibration, &record.calibrated)}) {
        std::vector<ImagePrint> prints;
        std::ranges::transform(withRole(examples, role), std::back_inserter(prints),
                               [](const Example& example) { return example.image.print; });
        set->add(prints);
    }
}

} // namespace apn
