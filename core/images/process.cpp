#include "core/images/process.h"

#include "core/network/graph/device.h"

#include <opencv2/core/utility.hpp>

#include <cstdio>
#include <cstdlib>
#include <omp.h>

namespace apn {

void prepareProcess()
{
    tuneProcess();
    // Images are worked on side by side already. With helpers of its own, a resize on the window's thread
    // would wait for cores that scoring holds. Without a backend's name, it would first search the libraries'
    // folder for plugins.
    setenv("OPENCV_PARALLEL_BACKEND", "none", 0);
    cv::setNumThreads(0);
}

void endProcess(int status)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    std::exit(status); // they report at the exit
#else
    static_cast<void>(std::fflush(nullptr));
    omp_pause_resource_all(omp_pause_hard); // which removes OpenMP's file in /dev/shm
    std::_Exit(status);
#endif
}

} // namespace apn
