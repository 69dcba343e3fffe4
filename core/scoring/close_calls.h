#pragma once

#include "core/explain/subject.h"

namespace apn {

/// How much of an estimate must be computed again in float32.
enum class Doubt : std::uint8_t {
    None,
    Crop, ///< the search for the subject. The estimate stands if that arrives at the same crop
    All,
};

/// Says which estimates must be computed again in float32, for one model on the images that it is really
/// given. Those are the first ones, one now and then, and those whose class or verdict a likely error could
/// change. What is likely, it learns from the images that are computed both ways.
class CloseCalls
{
public:
    explicit CloseCalls(const Model& model);

    /// It counts the image. `centre` is the crop that its look began with.
    Doubt doubtOf(const Look& estimate, const CropGeometry& centre);
    void compare(const Look& estimate, const Look& exact);

    /// Why estimates are of no use here, in words. Empty while they are.
    std::string failure() const;
    /// What it has done, in a sentence.
    std::string summary() const;

private:
    /// Of one thing that the class or the verdict follows from.
    struct Spread
    {
        double squares = 0;
        std::size_t count = 0;

        void add(double error);
        double rootMeanSquare() const;
        bool isNear(double value, std::optional<double> threshold, double margin) const;
    };

    /// `margin` is in roots of the mean squared error.
    bool isClose(const Explanation& estimate, double margin) const;

    const Model* m_model;
    Spread m_confidence;
    Spread m_classFit;
    Spread m_lead; ///< of the largest logit over the next
    Arithmetic m_arithmetic = Arithmetic::Single;
    std::size_t m_estimated = 0;
    std::size_t m_doubted = 0;
    std::size_t m_cropsDoubted = 0;
    std::size_t m_lastDoubted = 0; ///< m_estimated at that time
};

} // namespace apn
