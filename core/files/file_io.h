#pragma once

#include "core/base/error.h"

#include <QByteArray>
#include <QString>
#include <QStringList>

class QFile;
class QFileDevice;

namespace apn {

/// An Error about a file, from Qt's strings.
Error fileError(const QString& path, const QString& cause, const QString& advice = {});

/// For a path at which nothing was found.
Error absentError(const QString& path);

/// For a file that has just failed to open, to take bytes or to commit.
Error writeError(const QFileDevice& file);

/// For a file that has just failed to open or to give bytes.
Error readError(const QFileDevice& file);

/// Throws Error unless it is a regular file of at most `maxBytes` that can be read.
void openToRead(QFile& file, qint64 maxBytes);

/// The whole of such a file. Throws Error.
QByteArray readFile(const QString& path, qint64 maxBytes);

/// Replaces the file in one step, so that a failure leaves the old one. Throws Error.
void writeFile(const QString& path, QByteArrayView bytes);

/// Throws the Error that writeFile() would, and changes nothing. For use before long work.
void requireWritable(const QString& path);

/// Throws Error if `output` is one of the `inputs`, under any name.
void requireNotAmong(const QString& output, const QStringList& inputs);

/// Tells whether a file is still the one that was read: it differs once the file is changed or replaced. It
/// is empty if there is no such file.
std::string versionOf(const QString& path);

} // namespace apn
