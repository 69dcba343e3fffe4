#include "tests/support/held_file.h"

#include <QTest>

#include <csignal>
#include <fcntl.h>
#include <system_error>

using namespace std::chrono_literals;

namespace apn::test {

HeldFile::HeldFile(const QString& path)
    : m_file(path)
{
    static_cast<void>(std::signal(SIGIO, SIG_IGN)); // it tells of a reader, and would end the test
    if (!m_file.open(QIODevice::ReadOnly) || fcntl(m_file.handle(), F_SETLEASE, F_WRLCK) != 0) {
        throw std::system_error(errno, std::generic_category(), "holding " + path.toStdString());
    }
}

void HeldFile::awaitReader() const
{
    if (!QTest::qWaitFor([this] { return fcntl(m_file.handle(), F_GETLEASE) != F_WRLCK; }, 60s)) {
        throw std::runtime_error("nothing opened " + m_file.fileName().toStdString());
    }
}

} // namespace apn::test
