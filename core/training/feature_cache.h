#pragma once

#include "core/base/image.h"
#include "core/model/model.h"

#include <QString>

namespace apn {

/// What a network made of one image, before any prototypes.
struct ImageFeatures
{
    Array cells;                   ///< rows x columns x feature width, rounded to half precision
    std::vector<double> logits;    ///< of a user's classifier
    std::vector<float> classToken; ///< of a transformer
    std::string crop;              ///< as a JPEG file
    Size photo;
};

/// The features of the images that were last learned from, in the user's cache folder. With them a stopped
/// training resumes, and an edit of a model need not run the network again. It throws nothing: what cannot be
/// read or written is computed. Several threads may use it at once.
class FeatureCache
{
public:
    explicit FeatureCache(const Model& model);

    /// By the SHA-256 of the image's file.
    std::optional<ImageFeatures> find(const std::string& hash) const;
    void store(const std::string& hash, const ImageFeatures& features) const;
    /// Removes what was used longest ago, until the folder is within mostBytes.
    static void trim();
    /// It is made if it is not there.
    static QString folder();

    static constexpr qint64 mostBytes = qint64{2} << 30;

private:
    QString m_prefix;
};

} // namespace apn
