#pragma once

#include "core/explain/parts.h"
#include "core/sets/analysis.h"

// Whether the prototypes mean what their names say.

namespace apn {

/// Where one attribute matches one image best.
struct Peak
{
    float confidence = 0;
    Point at;                                  ///< in fractions of the upright photograph
    Correctness onPart = Correctness::Unknown; ///< unknown without a visible point of its part
};

/// One for each attribute.
std::vector<Peak> peaksOf(const Explanation& explanation, const AttributeParts& parts,
                          std::span<const PartPoint> points);

/// How often something held.
struct Rate
{
    std::size_t hits = 0;
    std::size_t count = 0;

    void add(bool hit)
    {
        hits += hit ? 1 : 0;
        ++count;
    }
    std::optional<double> share() const
    {
        return count == 0 ? std::nullopt
                          : std::optional(static_cast<double>(hits) / static_cast<double>(count));
    }
};

struct Patch
{
    const RankedRow* entry = nullptr;
    Peak peak;
};

struct PrototypeAudit
{
    std::string name;
    Rate supplies;              ///< in-distribution images whose confidence is this attribute's
    Rate trueOfClass;           ///< of those, the ones whose true class has it at 50% or more
    Rate letsOodThrough;        ///< OOD images whose confidence is this attribute's, and reaches τ
    Rate onPart;                ///< in-distribution images with its part visible, and its peak there
    std::vector<Patch> patches; ///< its best matches, from the best
    ScoreDistribution ofOod;    ///< the confidences of the OOD images whose confidence is this attribute's
};

inline constexpr std::size_t mostPatches = 8;

struct Audit
{
    std::shared_ptr<const Analysis> analysis; ///< keeps the patches' entries alive
    std::vector<PrototypeAudit> prototypes;   ///< in the order of the ranking's attributes
    Rate topTrue;                             ///< of the top three attributes of each in-distribution image
    std::optional<double> topTrueShuffled;    ///< its mean over every shuffle of the labels
    Rate topOnPart;                           ///< of those top attributes whose part is visible
    std::size_t topCount = 0;                 ///< all top attributes

    /// For p(x), whichever score the analysis is of. Only `letsOodThrough` depends on it.
    void setTau(std::optional<double> tau);

    std::optional<double> margin() const;
    std::optional<double> topWithoutPart() const;
};

/// Audits the images that an analysis counts, apart from stored scores, which name no attribute.
class Auditor
{
public:
    /// `tau` is for p(x), whichever score the analysis is of.
    Auditor(std::shared_ptr<const Analysis> analysis, std::optional<double> tau);

    /// Adds what the peaks of one of the analysis's images tell. They are in the order of its own set.
    void addPeaks(const RankedRow& entry, std::span<const Peak> peaks);
    Audit take() { return std::move(m_audit); }

private:
    void addTruth();

    Audit m_audit;
    std::vector<std::vector<std::size_t>> m_places; ///< per set, of its attributes in the ranking
};

/// The prototypes that supply the confidence most often come first.
void sortBySupply(Audit& audit);

} // namespace apn
