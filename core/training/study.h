#pragma once

#include "core/explain/classifier.h"
#include "core/scoring/scoring_pace.h"
#include "core/training/calibrating.h"
#include "core/training/feature_cache.h"

namespace apn {

/// The features of some images, kept so that prototypes can be found, changed and tried on them without
/// the network. For one thread at a time. Its functions may throw Error, and those with a Job may throw
/// Cancelled.
class Study
{
public:
    /// `network` is the model's. `capacity` is the most images that will be read.
    Study(const Model& model, BatchRunner network, const Device& device, std::size_t capacity);

    /// It trims the cache, if it has added to it.
    ~Study();
    Q_DISABLE_COPY_MOVE(Study)

    /// Adds the images in order. One that is unreadable is a notice. The progress counts `later` images as
    /// still to come.
    void read(std::span<const PlannedImage> images, const Job& job, std::size_t later = 0);

    const std::vector<Example>& examples() const { return m_examples; }
    /// Puts some of those that were read, perhaps with other classes, in the place of examples().
    void narrowTo(std::vector<Example> examples) { m_examples = std::move(examples); }
    const HeadTrainer& features() const { return m_features; }
    /// Those of a user's classifier.
    const std::vector<double>& logits(const Example& example) const { return m_kept[example.number].logits; }
    /// What a classifier with these heads would give.
    OutputSource outputs(const Heads& heads, const Job& job) const;
    /// A JPEG file of the part of the crop around this point of it.
    std::string patch(const Example& example, Point centre) const;

private:
    void readBatch(std::span<const PlannedImage> batch, const Job& job);

    Preprocessing m_preprocessing;
    bool m_imported;
    BatchRunner m_network;
    ScoringPace m_pace;
    FeatureCache m_cache;
    HeadTrainer m_features;
    std::vector<Example> m_examples;
    std::vector<ImageFeatures> m_kept; ///< without their cells
    qint64 m_cachedBytes = 0;
};

/// The part of an image of this side that is centred on the point, as far as the image allows. It is no
/// larger than the image. `within` gets the point in fractions of the part.
RgbImage squareAround(const RgbImage& image, Point centre, int side, Point* within = nullptr);

/// A JPEG file of the part of a crop around a point, which is in fractions of it.
std::string patchOf(const RgbImage& crop, Point centre);

/// Notes the examples as having trained or calibrated the model.
void addToRecord(ImageRecord& record, std::span<const Example> examples);

} // namespace apn
