#pragma once

#include <QString>

#include <memory>
#include <vector>

namespace apn {

/// One of NumPy's arrays of numbers, truth values or text, with one or two axes, as it lies in its file.
struct NpyArray
{
    QString name; ///< in its .npz; empty for a .npy
    qsizetype rows = 0;
    qsizetype columns = 1;
    char kind = 'f'; ///< NumPy's letter: f, i, u, b, U or S
    qsizetype itemBytes = 0;
    bool bigEndian = false;
    bool byColumns = false; ///< Fortran's order
    QByteArrayView items;
    std::shared_ptr<const void> owner; ///< keeps the items alive

    bool holdsText() const { return kind == 'U' || kind == 'S'; }
    /// Not for text.
    double number(qsizetype row, qsizetype column) const;
    /// A whole number has no decimals, and a truth value is 1 or 0.
    QString text(qsizetype row, qsizetype column) const;
};

/// Whether the name ends in .npy or .npz, or the file starts as a .npy does.
bool isNumpyFile(const QString& path);

/// The array of a .npy, or those of a .npz. Axes of length 1 after the first are dropped, and of a .npz the
/// arrays that then have no axis or more than two. Nothing is unpickled. Throws Error.
std::vector<NpyArray> readNumpyFile(const QString& path);

} // namespace apn
