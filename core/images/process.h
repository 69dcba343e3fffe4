#pragma once

namespace apn {

/// Sets up the network's and OpenCV's threads and memory. main() calls it first of all.
void prepareProcess();

/// Exits without the destructors of static objects, in which LibTorch takes a fifth of a short command's
/// time.
[[noreturn]] void endProcess(int status);

} // namespace apn
