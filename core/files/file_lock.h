#pragma once

#include <QByteArray>
#include <QString>

#include <chrono>
#include <cstdint>

namespace apn {

/// Keeps other writers from a file or folder, through PATH.lock. The kernel holds it, so it ends with its
/// process, however that ends and on whichever machine. A lock file that is left behind means nothing.
class FileLock
{
public:
    enum class Result : std::uint8_t { Held, Busy, Unwritable };

    explicit FileLock(const QString& path);
    ~FileLock();
    Q_DISABLE_COPY_MOVE(FileLock)

    Result acquire(std::chrono::milliseconds patience = {});

private:
    Result attempt();

    QByteArray m_path;
    int m_descriptor = -1;
};

} // namespace apn
