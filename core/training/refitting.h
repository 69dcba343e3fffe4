#pragma once

#include "core/training/study.h"

namespace apn {

struct RefitOptions
{
    double falseRejection = 0.05;
    std::vector<std::string> oodNames; ///< of the study's OOD images
};

struct Refit
{
    std::size_t heldOut = 0; ///< the images that calibrated it, with those of any cross-validation
    std::size_t right = 0;   ///< among them
    std::vector<std::string> summary;
};

/// Fits all that follows from a model's prototypes: the class weights, if the prototypes' peaks decide the
/// class; the reference; τ; and the chance. Where few images are held out, cross-validation on the training
/// images adds to them. Throws Error or Cancelled.
Refit refit(Model& model, const Study& study, const RefitOptions& options, const Job& job);

} // namespace apn
