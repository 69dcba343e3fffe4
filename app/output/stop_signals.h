#pragma once

#include <stop_token>

namespace apn {

/// From the first call on, SIGTERM, SIGINT and SIGHUP trigger this token and do not end the process, so that
/// it can finish its batch and let go of its files. A second such signal still ends it at once, and so does a
/// wait of 25 s.
std::stop_token stopOnSignals();

/// The signal that triggered the token; 0 if none has.
int stoppingSignal();

} // namespace apn
