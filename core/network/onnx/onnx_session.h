#pragma once

#include "core/base/array.h"

#include <memory>

namespace Ort {
struct Session;
}

namespace apn {

namespace fields {
class File;
}

/// One graph in ONNX Runtime, with one input. Its functions throw Error.
class OnnxSession
{
public:
    OnnxSession() = default;
    OnnxSession(const fields::File& file, int threads, bool optimised = true);

    /// Open lengths are negative.
    std::vector<std::int64_t> inputShape() const;
    /// Each of the graph's outputs. One that is not of single precision is empty.
    std::vector<Array> run(const Array& input) const;

private:
    std::shared_ptr<Ort::Session> m_session;
};

} // namespace apn
