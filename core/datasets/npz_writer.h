#pragma once

#include "core/base/array.h"

#include <QSaveFile>

#include <functional>

struct archive;

namespace apn {

/// NumPy's file format 1.0, in float32.
std::string asNpy(const Array& array);

/// Writes arrays for numpy.load() without holding them. The file is replaced only by commit(). Throws Error.
class NpzWriter
{
public:
    explicit NpzWriter(const QString& path);

    void addTexts(const char* name, std::size_t count,
                  const std::function<std::string_view(std::size_t)>& text);
    /// Starts an array of float32, whose values follow in any number of calls of append().
    void startNumbers(const char* name, const std::vector<std::int64_t>& shape);
    void append(std::span<const float> values) { write(std::as_bytes(values)); }
    void commit();

private:
    void start(const char* name, const std::string& header, std::size_t bytes);
    void write(std::span<const std::byte> bytes);
    void require(bool done);

    QSaveFile m_file;
    std::unique_ptr<archive, int (*)(archive*)> m_zip;
    std::size_t m_missing = 0; ///< bytes of the array that was started last
};

} // namespace apn
