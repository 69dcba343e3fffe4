#include "core/datasets/npz_writer.h"

#include "core/files/file_io.h"

#include <archive.h>
#include <archive_entry.h>
#include <bit>
#include <format>
#include <numeric>

namespace apn {
namespace {

static_assert(std::endian::native == std::endian::little, "the values are copied as they are");

std::string npyHeader(const std::string& type, const std::vector<std::int64_t>& lengths)
{
    constexpr std::size_t preamble = 10;
    constexpr std::size_t alignment = 64;
    std::string shape;
    for (const std::int64_t length : lengths) {
        shape += std::format("{}, ", length);
    }
    std::string header =
        std::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}), }}", type, shape);
    header.append(alignment - 1 - ((preamble + header.size()) % alignment), ' ') += '\n';
    std::string start = "\x93NUMPY";
    start += {1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
    return start + header;
}

} // namespace

std::string asNpy(const Array& array)
{
    return npyHeader("f4", array.shape)
        .append(reinterpret_cast<const char*>(array.values.data()), array.values.size() * sizeof(float));
}

NpzWriter::NpzWriter(const QString& path)
    : m_file(path)
    , m_zip(archive_write_new(), archive_write_free)
{
    require(m_file.open(QIODevice::WriteOnly));
    archive_write_set_format_zip(m_zip.get());
    archive_write_zip_set_compression_store(m_zip.get());
    archive_write_set_bytes_per_block(m_zip.get(), 1 << 20);
    archive_write_set_bytes_in_last_block(m_zip.get(), 1);
    const auto put = [](archive*, void* file, const void* bytes, std::size_t count) -> la_ssize_t {
        return static_cast<QSaveFile*>(file)->write(static_cast<const char*>(bytes),
                                                    static_cast<qint64>(count));
    };
    require(archive_write_open(m_zip.get(), &m_file, nullptr, put, nullptr) == ARCHIVE_OK);
}

void NpzWriter::addTexts(const char* name, std::size_t count,
                         const std::function<std::string_view(std::size_t)>& text)
{
    const auto characters = [&](std::size_t index) {
        return QString::fromUtf8(text(index)).toStdU32String();
    };
    std::size_t longest = 1;
    for (std::size_t index = 0; index < count; ++index) {
        longest = text(index).size() > longest ? std::max(longest, characters(index).size()) : longest;
    }
    start(name, npyHeader(std::format("U{}", longest), {static_cast<std::int64_t>(count)}),
          count * longest * sizeof(char32_t));
    for (std::size_t index = 0; index < count; ++index) {
        std::u32string padded = characters(index);
        padded.resize(longest);
        write(std::as_bytes(std::span(padded)));
    }
}

void NpzWriter::startNumbers(const char* name, const std::vector<std::int64_t>& shape)
{
    start(name, npyHeader("f4", shape),
          std::accumulate(shape.begin(), shape.end(), sizeof(float), std::multiplies()));
}

void NpzWriter::commit()
{
    require(m_missing == 0 && archive_write_close(m_zip.get()) == ARCHIVE_OK && m_file.commit());
}

void NpzWriter::start(const char* name, const std::string& header, std::size_t bytes)
{
    require(m_missing == 0);
    m_missing = header.size() + bytes;
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), std::format("{}.npy", name).c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644U);
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(m_missing));
    require(archive_write_header(m_zip.get(), entry.get()) == ARCHIVE_OK);
    write(std::as_bytes(std::span(header)));
}

void NpzWriter::write(std::span<const std::byte> bytes)
{
    require(archive_write_data(m_zip.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
    m_missing -= bytes.size();
}

void NpzWriter::require(bool done)
{
    if (!done) {
        throw m_file.error() != QFileDevice::NoError
            ? writeError(m_file)
            : fileError(m_file.fileName(), QStringLiteral("the arrays changed while they were written"),
                        QStringLiteral("Wait until the scoring has finished."));
    }
}

} // namespace apn
