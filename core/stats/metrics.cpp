#include "core/stats/metrics.h"

#include <array>

namespace apn {

const MetricInfo& infoOf(Metric metric)
{
    // In the order of the enumeration.
    static constexpr std::array<MetricInfo, 22> table{{
        {.key = "accuracy",
         .name = "Accuracy",
         .definition = "The share of images whose predicted class is right.",
         .isShare = true},
        {.key = "class_accuracy",
         .name = "Class-averaged accuracy",
         .definition = "The mean, over the true classes that have images, of each one's accuracy.",
         .isShare = true},
        {.key = "zero_shot_accuracy",
         .name = "Zero-shot accuracy",
         .definition =
             "The class-averaged accuracy on unseen classes, when only unseen classes may be predicted.",
         .isShare = true},
        {.key = "harmonic_mean",
         .name = "H",
         .definition = "The harmonic mean of the class-averaged accuracies on seen and on unseen classes.",
         .isShare = true},
        {.key = "ece",
         .name = "ECE",
         .definition = "Expected calibration error: the gap between accuracy and mean confidence in "
                       "equal-width bins (lo, hi], weighted by count. 0 is in the first bin."},
        {.key = "smooth_ece",
         .name = "Smooth ECE",
         .definition = "The gap between accuracy and confidence after smoothing with a reflected Gaussian "
                       "whose width equals the result. It has no bins."},
        {.key = "mce",
         .name = "MCE",
         .definition = "Maximum calibration error: the largest gap between accuracy and mean confidence in "
                       "an equal-width bin that is not empty."},
        {.key = "ace",
         .name = "ACE",
         .definition = "Adaptive calibration error: the mean gap between accuracy and mean confidence over "
                       "ranges of equal count. Equal confidences stay together."},
        {.key = "sce_top_label",
         .name = "SCE, top label",
         .definition = "The ECE within each predicted class, averaged over the classes that were predicted."},
        {.key = "sce",
         .name = "SCE of the softmax",
         .definition =
             "Static calibration error: for each class, the ECE of its softmax probability over all images, "
             "averaged over all classes. It describes the softmax, not the confidence, and cannot exceed 1."},
        {.key = "ace_class_wise",
         .name = "ACE of the softmax",
         .definition = "For each class, the ACE of its softmax probability over all images, averaged over "
                       "all classes."},
        {.key = "error_auroc",
         .name = "Error-detection AUROC",
         .definition =
             "The chance that an image with the right class is more confident than one with a wrong "
             "class. Ties count one half."},
        {.key = "aurc",
         .name = "AURC",
         .definition = "Area under the risk-coverage curve: the error among the k most confident images, "
                       "averaged over k. Equal confidences count in all their orders. Lower is better."},
        {.key = "false_rejection",
         .name = "Rejected at τ",
         .definition = "The share of in-distribution images whose confidence is below τ.",
         .isShare = true},
        {.key = "auroc",
         .name = "AUROC",
         .definition = "The chance that an in-distribution image is more confident than an OOD one. Ties "
                       "count one half."},
        {.key = "average_precision",
         .name = "Average precision",
         .definition =
             "The step-wise sum of precision over recall, with in-distribution as the positive class."},
        {.key = "average_precision_ood_positive",
         .name = "Average precision, OOD positive",
         .definition = "The step-wise sum of precision over recall, with OOD as the positive class."},
        {.key = "fpr_at_95_tpr",
         .name = "FPR at 95% TPR",
         .definition = "The share of OOD images accepted at the highest threshold that keeps 95% of "
                       "in-distribution ones.",
         .isShare = true},
        {.key = "fpr_at_95_tpr_ood_positive",
         .name = "FPR at 95% TPR, OOD positive",
         .definition = "The share of in-distribution images rejected at the lowest cut that catches 95% of "
                       "OOD ones. OpenOOD and pytorch-ood report this form.",
         .isShare = true},
        {.key = "false_acceptance",
         .name = "Accepted at τ",
         .definition = "The share of OOD images whose confidence reaches τ.",
         .isShare = true},
        {.key = "detection_accuracy",
         .name = "Detection accuracy",
         .definition = "The share of right verdicts at τ, over in-distribution and OOD images together.",
         .isShare = true},
        {.key = "balanced_detection_accuracy",
         .name = "Balanced detection accuracy",
         .definition = "The mean of the share of in-distribution images accepted and the share of OOD images "
                       "rejected at τ.",
         .isShare = true},
    }};
    return table.at(static_cast<std::size_t>(metric));
}

} // namespace apn
