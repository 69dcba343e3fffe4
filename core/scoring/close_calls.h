#pragma once

#include "core/explain/subject.h"

namespace apn {

/// Says which estimates must be computed again in float32, for one model on the images that it is really
/// given. Those are the first ones, one now and then, and all whose class or verdict a likely error could
/// change. What is likely, it learns from the images that are computed both ways.
class CloseCalls
{
public:
    explicit CloseCalls(const Model& model);

    /// It counts the image. `centre` is the crop that its look began with.
    bool isDoubtful(const Look& estimate, const CropGeometry& centre);
    void compare(const Look& estimate, const Look& exact, const CropGeometry& centre);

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
    };

    struct Errors
    {
        Spread confidence;
        Spread classFit;
        Spread lead; ///< of the largest logit over the next
    };

    bool isClose(const Explanation& estimate, const Errors& errors) const;

    const Model* m_model;
    Errors m_ofCentres;
    Errors m_ofMoved; ///< larger, since a peak in another cell gives another crop
    Arithmetic m_arithmetic = Arithmetic::Single;
    std::size_t m_estimated = 0;
    std::size_t m_doubted = 0;
};

} // namespace apn
