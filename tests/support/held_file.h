#pragma once

#include <QFile>

namespace apn::test {

/// Stops a job at a known place: any thread or process that opens the file waits until it is released. A toy
/// job is so short that it could otherwise end before a test pauses or kills it.
///
/// This is a Linux file lease, which the kernel ends by itself once a reader has waited 45 s.
class HeldFile
{
public:
    /// Throws if the file is open elsewhere, or cannot be held.
    explicit HeldFile(const QString& path);

    /// Waits until a job has come to the file, while this thread's events go on. Throws if none does.
    void awaitReader() const;
    void release() { m_file.close(); }

private:
    QFile m_file;
};

} // namespace apn::test
