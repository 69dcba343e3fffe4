#include "core/datasets/unpacking.h"

#include "core/files/file_io.h"

#include <QDir>
#include <QStorageInfo>
#include <QStringDecoder>

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <filesystem>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qint64 unpackingBlock = 1 << 16;

/// A name that is not UTF-8 is in the zip format's own code page, as Windows writes it.
QString entryName(const char* utf8, const char* stored)
{
    const QByteArrayView bytes(utf8 != nullptr ? utf8 : stored);
    QString name = bytes.isValidUtf8() ? QString::fromUtf8(bytes) : QStringDecoder("IBM437")(bytes);
    return name.replace(u'\\', u'/');
}

/// From the archive's top, even if it starts with a slash. Empty if it leads out of there.
QString innerName(const QString& name)
{
    const QString clean = QDir::cleanPath(name.split(u'/', Qt::SkipEmptyParts).join(u'/'));
    return clean.section(u'/', 0, 0) == u".." ? QString() : clean;
}

class Unpacker
{
public:
    Unpacker(const QString& path, const QString& folder, const UnpackingLimits& limits)
        : m_path(path)
        , m_root(QDir(folder).canonicalPath() + u'/')
        , m_mostBytes(
              std::min(limits.bytes, std::max(limits.smallBytes, limits.growth * QFileInfo(path).size())))
        , m_mostEntries(limits.entries)
        , m_room(QStorageInfo(folder).bytesAvailable())
    {
    }

    QStringList unpack(const Job& job)
    {
        open();
        archive_entry* entry = next();
        // A zip file lists its sizes, so one that is too large is refused before anything is written.
        if (archive_format(m_reader.get()) == ARCHIVE_FORMAT_ZIP) {
            for (; entry != nullptr; entry = next()) {
                job.throwIfStopped();
                count(archive_entry_size(entry));
            }
            open();
            entry = next();
        }
        m_progress = {.stage = "Unpacking " + QFileInfo(m_path).fileName().toStdString(),
                      .total = QFileInfo(m_path).size()};
        for (; entry != nullptr; entry = next()) {
            job.throwIfStopped();
            take(entry, job);
        }
        for (const auto& [name, target] : m_links) {
            job.throwIfStopped();
            makeLink(name, target);
        }
        return m_passedOver;
    }

private:
    Error failure(const QString& cause, const QString& advice = {}) const
    {
        return fileError(m_path, u"it could not be unpacked (%1)"_s.arg(cause), advice);
    }

    Error libraryFailure() const
    {
        return failure(
            QString::fromUtf8(archive_error_string(m_reader.get())).simplified(),
            u"Only whole zip and tar files without a password can be opened. Download it again, or "
            "unpack it yourself and open the folder."_s);
    }

    void open()
    {
        m_reader.reset(archive_read_new());
        m_bytes = m_entries = 0;
        // Read as a stream, a zip file that is cut short could pass for a whole one.
        for (const auto support :
             {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
              archive_read_support_filter_xz, archive_read_support_filter_zstd,
              archive_read_support_format_tar, archive_read_support_format_zip_seekable}) {
            support(m_reader.get());
        }
        // Otherwise it would hold macOS's resource forks in memory.
        archive_read_set_format_option(m_reader.get(), nullptr, "mac-ext", nullptr);
        if (archive_read_open_filename(m_reader.get(), QFile::encodeName(m_path).constData(),
                                       unpackingBlock) < ARCHIVE_WARN) {
            throw libraryFailure();
        }
    }

    /// Null at the end.
    archive_entry* next()
    {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(m_reader.get(), &entry);
        if (status == ARCHIVE_EOF) {
            return nullptr;
        }
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            throw libraryFailure();
        }
        if (++m_entries > m_mostEntries) {
            throw failure(u"it has more entries than the limit of %1"_s.arg(m_mostEntries),
                          u"Unpack it yourself, and open the folder."_s);
        }
        return entry;
    }

    void requireRoomFor(qint64 bytes) const
    {
        if (bytes > m_mostBytes - m_bytes) {
            throw failure(u"its files are larger than the limit of %1 MiB"_s.arg(m_mostBytes >> 20),
                          u"If you trust it, unpack it yourself and open the folder."_s);
        }
        // Some file systems report no free space at all.
        if (m_room > 0 && bytes > m_room - m_bytes) {
            throw failure(u"the disk of %1 has room for only %2 MiB"_s.arg(m_root).arg(m_room >> 20),
                          u"Make room, or unpack it elsewhere and open the folder."_s);
        }
    }

    void count(qint64 bytes)
    {
        requireRoomFor(bytes);
        m_bytes += std::max<qint64>(bytes, 0);
    }

    void take(archive_entry* entry, const Job& job)
    {
        const QString stored = entryName(archive_entry_pathname_utf8(entry), archive_entry_pathname(entry));
        const QString name = innerName(stored);
        const auto type = archive_entry_filetype(entry);
        if (type == AE_IFDIR) {
            return;
        }
        if (name.isEmpty()) {
            throw failure(u"the entry \"%1\" would lie outside its folder"_s.arg(stored));
        }
        if (archive_entry_hardlink_is_set(entry) != 0) {
            m_links.emplace_back(name, innerName(entryName(archive_entry_hardlink_utf8(entry),
                                                           archive_entry_hardlink(entry))));
        } else if (type == AE_IFLNK) {
            const QString target = entryName(archive_entry_symlink_utf8(entry), archive_entry_symlink(entry));
            m_links.emplace_back(name,
                                 target.startsWith(u'/') ? QString() : innerName(name + u"/../" + target));
        } else if (type == AE_IFREG) {
            requireRoomFor(archive_entry_size(entry));
            write(name, job);
        } else {
            m_passedOver.append(name);
        }
    }

    /// Makes the folders on the way.
    QString placeFor(const QString& name)
    {
        if (const QString folder = name.left(name.lastIndexOf(u'/') + 1); folder != m_lastFolder) {
            std::error_code ignored; // the file then fails to open
            std::filesystem::create_directories(QFile::encodeName(m_root + folder).toStdString(), ignored);
            m_lastFolder = folder;
        }
        return m_root + name;
    }

    void write(const QString& name, const Job& job)
    {
        QFile file(placeFor(name));
        if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered)) {
            throw failure(u"%1: %2"_s.arg(name, file.errorString()));
        }
        while (const qint64 size = archive_read_data(m_reader.get(), m_buffer.data(), m_buffer.size())) {
            if (size < 0) {
                throw libraryFailure();
            }
            count(size);
            if (file.write(m_buffer.data(), size) != size) {
                throw writeError(file);
            }
            m_progress.done = std::min<qint64>(archive_filter_bytes(m_reader.get(), -1), m_progress.total);
            job.advance(m_progress);
        }
    }

    /// A hard link, so that no later name can lead through it to another place.
    void makeLink(const QString& name, const QString& target)
    {
        const auto native = [](const QString& path) { return QFile::encodeName(path).toStdString(); };
        std::error_code failed;
        const bool isFile = QFileInfo(m_root + target).isFile();
        if (isFile) {
            std::filesystem::create_hard_link(native(m_root + target), native(placeFor(name)), failed);
        }
        if (!isFile || failed) {
            m_passedOver.append(name);
        }
    }

    QString m_path;
    QString m_root;
    qint64 m_mostBytes;
    qint64 m_mostEntries;
    qint64 m_room;
    std::unique_ptr<archive, int (*)(archive*)> m_reader{nullptr, archive_read_free};
    std::vector<char> m_buffer = std::vector<char>(unpackingBlock);
    qint64 m_bytes = 0;
    qint64 m_entries = 0;
    Progress m_progress;
    QString m_lastFolder;
    std::vector<std::pair<QString, QString>> m_links; ///< each name with its target
    QStringList m_passedOver;
};

} // namespace

QStringList unpackArchive(const QString& path, const QString& folder, const Job& job,
                          const UnpackingLimits& limits)
{
    if (!QDir().mkpath(folder)) {
        throw fileError(folder, u"the folder cannot be made"_s);
    }
    return Unpacker(path, folder, limits).unpack(job);
}

} // namespace apn
