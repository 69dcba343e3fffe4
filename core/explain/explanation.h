#pragma once

#include "core/base/crop.h"
#include "core/base/heatmap.h"
#include "core/model/class_choice.h"
#include "core/model/distances.h"
#include "core/model/model.h"

#include <vector>

namespace apn {

/// How much of the heads' output is wanted.
enum class Detail : std::uint8_t {
    Maps,
    Peaks,     ///< enough for a run, and hundreds of times less to bring back from a GPU
    Features,  ///< the peaks and the backbone's own output
    Estimates, ///< the peaks, from integers if the classifier was opened with NetworkPrecision::Fast and has
               ///< a way
};

/// The precision of the network's numbers, from the fastest.
enum class Arithmetic : std::uint8_t { Int8, Int16, Half, Single };

/// As runs record it.
inline const char* nameOf(Arithmetic arithmetic)
{
    return std::array{"int8", "int16", "float16", "float32"}.at(static_cast<std::size_t>(arithmetic));
}

/// What a classifier gives for one image. With Detail::Peaks, `similarities` has one column, of each
/// attribute's best cosine, and there are no class maps.
struct ClassifierOutput
{
    std::size_t gridRows = 0;
    std::size_t gridColumns = 0;
    Matrix similarities;                ///< cosines, attributes x cells in reading order
    std::vector<float> attributeScores; ///< g
    Matrix classMaps; ///< f·W, attributes x cells, times any weights of the pooling. g is its mean or maximum
    std::vector<float> embedding;        ///< the backbone's output, averaged over cells
    std::vector<std::int64_t> peakCells; ///< with Detail::Peaks alone: where each best cosine is
    Arithmetic arithmetic = Arithmetic::Single;
    std::vector<double> logits; ///< per class of the model
    /// With Detail::Maps of a user's classifier, classes x cells: what its head makes of each cell.
    Matrix activations;
    bool activationsAreExact = false; ///< its head is linear in the cells, so a row's mean is the logit
    Array features;                   ///< with Detail::Features: rows x columns x feature width
    bool hasClassHead = false;        ///< otherwise g is each prototype's best cosine
    std::vector<float> classToken;    ///< of a transformer; otherwise empty

    /// What images are compared by. A transformer's class token is about the subject, and its cells' average
    /// as much about the background.
    const std::vector<float>& likeness() const { return classToken.empty() ? embedding : classToken; }
    /// Without Detail::Maps: the centre of a prototype's best cell, in fractions of the crop.
    Point peakOf(std::size_t prototype) const
    {
        const auto cell = static_cast<std::size_t>(peakCells[prototype]);
        return Heatmap{{.rows = gridRows, .columns = gridColumns}}.centreOf(
            {.row = cell / gridColumns, .column = cell % gridColumns});
    }
};

struct AttributeMatch
{
    Heatmap map;           ///< empty with Detail::Peaks
    double confidence = 0; ///< the map's maximum
    Cell peak;
};

/// How many attributes explain an image's confidence.
inline constexpr std::size_t topAttributeCount = 3;

struct Explanation
{
    std::vector<AttributeMatch> attributes; ///< in the model's order
    std::vector<std::size_t>
        attributeRanking; ///< most confident first, and the muted ones last; equals keep their order
    std::vector<double> classProbabilities; ///< the softmax, before γ
    std::vector<std::size_t> classRanking;  ///< the candidates, best first, after γ
    std::vector<double> classChances;       ///< as in Decision
    bool likeNoClass = false;
    CropGeometry crop;
    ScoreValues scores;
    ClassifierOutput output; ///< what all of this was made from

    /// p(x), the largest attribute confidence.
    double confidence() const { return attributes[attributeRanking.front()].confidence; }
    std::optional<double> score(Score which) const { return scoreOf(confidence(), scores, which); }
    std::size_t predictedClass() const { return classRanking.front(); }
    /// The `count` most confident attributes, or all that the model has.
    std::span<const std::size_t> topAttributes(std::size_t count = topAttributeCount) const;
    /// The candidate that would have won, if γ decided the class.
    std::optional<std::size_t> beatenByGamma() const;
    /// The other candidates with the highest softmax. Those that γ sets back are among them, so they can be
    /// far more probable than the predicted class.
    std::vector<std::size_t> runnersUp(std::size_t count) const;
    /// The centre of an attribute's peak cell, in fractions of the crop.
    Point peakInCrop(std::size_t attribute) const;
    /// The same in the upright photograph's pixels.
    Point peakPoint(std::size_t attribute) const;
};

/// With the logits that these classes give to the attribute scores, if they have a matrix for it, and without
/// the chances. Throws Error if the output is not finite.
Explanation explain(ClassifierOutput output, const ClassTable& classes, const CropGeometry& crop,
                    const std::optional<Reference>& reference = std::nullopt);

/// The same with the output's own logits, and every score that the model can give. `distances` are those of
/// the output's embedding, if they are known already.
Explanation explain(ClassifierOutput output, const Model& model, const CropGeometry& crop,
                    const ClassChoice& choice = {}, std::optional<Distances> distances = std::nullopt);

Trial trialOf(const Explanation& explanation, const ClassTable& classes, std::size_t trueClass = 0);

} // namespace apn
