#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace apn {

/// What a model has had from an image. A later value outweighs an earlier one.
enum class Exposure : std::uint8_t {
    None,
    Calibrated, ///< it set the model's τ, γ or chance of being right
    Trained,
};

/// As in the column model_saw.
const char* nameOf(Exposure exposure);

/// The first 64 bits of a SHA-256. 0 stands for none.
using Fingerprint = std::uint64_t;

/// What an image is known by.
struct ImagePrint
{
    Fingerprint content = 0; ///< of its file's bytes
    Fingerprint name = 0;    ///< of its name in CUB, AWA2 or SUN, which a resized copy keeps
};

class ImageSet
{
public:
    ImageSet() = default;
    explicit ImageSet(std::vector<Fingerprint> fingerprints);

    void add(std::span<const ImagePrint> images);
    /// By either of its fingerprints.
    bool contains(ImagePrint image) const;
    std::span<const Fingerprint> ascending() const { return m_ascending; }

    bool operator==(const ImageSet&) const = default;

private:
    std::vector<Fingerprint> m_ascending;
};

/// The images that went into a model.
struct ImageRecord
{
    bool knowsTraining = false; ///< otherwise any image may have trained it
    ImageSet trained;
    ImageSet calibrated;
    ImageSet reserved; ///< set aside to report on, so no calibration takes them unasked

    ImageSet taught;     ///< those of `trained` in which the user has pointed
    ImageSet relabelled; ///< it had another label for these than their dataset has

    Exposure exposureOf(ImagePrint image) const;

    bool operator==(const ImageRecord&) const = default;
};

} // namespace apn
