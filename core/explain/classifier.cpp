#include "core/explain/classifier.h"

#include "core/explain/subject.h"

namespace apn {

Explanation Classifier::explain(const RgbImage& photo)
{
    return explainPhoto(photo, model(), runner());
}

} // namespace apn
