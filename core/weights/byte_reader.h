#pragma once

#include "core/weights/stored_tensor.h"

#include <QtEndian>

#include <utility>

namespace apn {

/// Takes bytes from the front of a view. Throws Error where there are too few.
class ByteReader
{
public:
    explicit ByteReader(QByteArrayView bytes, quint64 start = 0)
        : m_rest(bytes)
    {
        take(start);
    }

    QByteArrayView rest() const { return m_rest; }

    QByteArrayView take(quint64 count)
    {
        if (std::cmp_greater(count, m_rest.size())) {
            throw damagedFile("the file ends early");
        }
        const auto length = static_cast<qsizetype>(count);
        return std::exchange(m_rest, m_rest.sliced(length)).first(length);
    }

    /// Little-endian.
    template <typename Integer>
    Integer number()
    {
        return qFromLittleEndian<Integer>(take(sizeof(Integer)).data());
    }

private:
    QByteArrayView m_rest;
};

} // namespace apn
