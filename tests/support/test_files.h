#pragma once

#include "core/base/error.h"
#include "core/base/image.h"
#include "core/base/job.h"

#include <QTemporaryDir>

namespace apn::test {

/// A temporary folder for a test's files.
class Scratch
{
public:
    QString path(const QString& name = {}) const
    {
        return name.isEmpty() ? m_folder.path() : m_folder.filePath(name);
    }
    /// Makes the folders on the way, and returns the path.
    QString write(const QString& name, const QByteArray& bytes) const;
    /// In the format that the name's ending stands for.
    QString write(const QString& name, const RgbImage& image) const;

private:
    QTemporaryDir m_folder;
};

/// Gives this process and the programs that it starts an empty cache folder, for as long as it lives.
class OwnCache : public Scratch
{
public:
    OwnCache() { qputenv(variable, path().toUtf8()); }
    ~OwnCache() { m_former.isNull() ? qunsetenv(variable) : qputenv(variable, m_former); }
    Q_DISABLE_COPY_MOVE(OwnCache)

private:
    static constexpr const char* variable = "XDG_CACHE_HOME";
    QByteArray m_former = qgetenv(variable);
};

QByteArray bytesOf(const QString& path);

QByteArray encoded(const RgbImage& image, const char* format);

/// The pixels that a camera stores under this EXIF orientation, for a picture that is to show as `upright`.
RgbImage turned(const RgbImage& upright, int orientation);

/// A JPEG as a camera saves it: its pixels turned or mirrored, and an EXIF orientation that makes it
/// `upright` again.
QByteArray orientedJpeg(const RgbImage& upright, int orientation);

double meanDifference(const RgbImage& first, const RgbImage& second);

/// A path under the research data that APN_SHARED_DATA names; empty if it is not there.
QString sharedData(const QString& name);

/// A job that adds each notice to `notices`, as a line.
Job noting(QString& notices);

/// The message of the Error that `operation` throws; empty if it throws none.
template <typename Operation>
QString errorOf(Operation operation)
{
    try {
        operation();
    } catch (const Error& error) {
        return QString::fromUtf8(error.what());
    }
    return {};
}

} // namespace apn::test

#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString& whole = (text);                                                                       \
        QVERIFY2(whole.contains(part), qPrintable(u"the text is: " + whole));                                \
    } while (false)

#define VERIFY_CLOSE(actual, expected, tolerance) QCOMPARE_LE(std::abs((actual) - (expected)), tolerance)

#define SKIP_WITHOUT(path)                                                                                   \
    if ((path).isEmpty())                                                                                    \
    QSKIP("This needs the research data, which is not in the repository: see docs/development.md.")
