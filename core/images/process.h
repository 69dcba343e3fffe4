#pragma once

namespace apn {

/// Sets up the network's and OpenCV's threads and memory. main() calls it first of all.
void prepareProcess();

} // namespace apn
