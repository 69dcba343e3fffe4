#pragma once

#include "core/weights/byte_reader.h"

#include <deque>
#include <string_view>

namespace apn {

/// Something that a pickle describes. Values may be shared, and may refer to themselves.
struct PickleValue
{
    enum class Kind : std::uint8_t {
        Other,      ///< None, a fraction, a set or a very long integer
        Integer,    ///< also a boolean
        Text,       ///< also bytes
        Sequence,   ///< a list or a tuple
        Dictionary, ///< its items are key, value, key, value
        Name,       ///< of a class or a function: `module` and `text`
        Object, ///< what calling `module` and `text` on the `arguments` would give; items as a dictionary's
        Persistent, ///< a reference to something outside the pickle, which its `arguments` identify
    };

    Kind kind = Kind::Other;
    int depth = 0;
    std::int64_t integer = 0;
    std::string_view module;
    std::string_view text;
    const PickleValue* arguments = nullptr; ///< never null for an Object or a Persistent
    std::vector<const PickleValue*> items;
};

/// Python's pickle format, read as data. Calls are recorded and never made, so nothing in it is executed.
class Pickle
{
public:
    /// Reads one pickle of protocol 2 to 5, and leaves the reader after it. Its texts are views of the
    /// reader's bytes. Throws Error, without a file name, also if it is too long or nested too deeply.
    /// A ResNet-101 with its optimiser takes a tenth of the default `maxSteps`.
    explicit Pickle(ByteReader& reader, std::size_t maxSteps = 1'000'000);
    ~Pickle() = default;
    Pickle(const Pickle&) = delete;
    Pickle& operator=(const Pickle&) = delete;
    Pickle(Pickle&&) = delete;
    Pickle& operator=(Pickle&&) = delete;

    const PickleValue& root() const { return *m_root; }
    /// Every value, reachable from the root or not.
    const std::deque<PickleValue>& values() const { return m_values; }

private:
    std::deque<PickleValue> m_values;
    const PickleValue* m_root;
};

} // namespace apn
