#include "core/images/process.h"

#include "core/network/graph/device.h"

#include <opencv2/core/utility.hpp>

namespace apn {

void prepareProcess()
{
    tuneProcess();
    // Images are worked on side by side already. With helpers of its own, a resize on the window's thread
    // would wait for cores that scoring holds.
    cv::setNumThreads(0);
}

} // namespace apn
