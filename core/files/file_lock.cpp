#include "core/files/file_lock.h"

#include <QDeadlineTimer>
#include <QFile>

#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace apn {

FileLock::FileLock(const QString& path)
    : m_path(QFile::encodeName(path + u".lock"))
{
}

FileLock::~FileLock()
{
    if (m_descriptor >= 0) {
        unlink(m_path.constData());
        close(m_descriptor);
    }
}

FileLock::Result FileLock::acquire(std::chrono::milliseconds patience)
{
    const QDeadlineTimer deadline(patience);
    Result result = attempt();
    for (; result == Result::Busy && !deadline.hasExpired(); result = attempt()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return result;
}

FileLock::Result FileLock::attempt()
{
    while (m_descriptor < 0) {
        const int descriptor = open(m_path.constData(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (descriptor < 0) {
            return Result::Unwritable;
        }
        // Any other failure is a file system without locks, on which work must still be possible.
        if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            close(descriptor);
            return Result::Busy;
        }
        // The last holder may have removed the file meanwhile, and a lock on that one keeps no one out.
        struct stat locked{};
        struct stat named{};
        if (fstat(descriptor, &locked) == 0 && stat(m_path.constData(), &named) == 0 &&
            locked.st_ino == named.st_ino) {
            m_descriptor = descriptor;
        } else {
            close(descriptor);
        }
    }
    return Result::Held;
}

} // namespace apn
