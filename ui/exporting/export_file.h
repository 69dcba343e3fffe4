#pragma once

#include "ui/exporting/export_content.h"

class QMimeData;

// An export as bytes. Figures are drawn here, so these are for the GUI thread. They throw Error.

namespace apn {

/// The file endings that a kind can be written as, the usual one first. A figure's "csv" is its data.
QStringList formatsOf(ExportKind kind);

/// The one of them that the path ends in, in any letter case.
QString formatOf(const QString& path, ExportKind kind);

/// For a kind that is a figure.
Drawing drawExport(const ExportSpec& spec, const ExportContent& content);

/// Characters that no font has are a notice.
QByteArray encodeExport(const ExportSpec& spec, const ExportContent& content, const QString& format,
                        const Job& job = {});

/// Throws if writing to the path would replace something that the export is made from.
void requireNoInput(const QString& path, const ExportSpec& spec, const ExportContent& content);

/// In the format of its ending. A failure leaves the old file.
void writeExport(const QString& path, const ExportSpec& spec, const ExportContent& content,
                 const Job& job = {});

/// For the clipboard: a figure as an image, SVG and PDF together, and a table as text in `format`.
std::unique_ptr<QMimeData> asMimeData(const ExportSpec& spec, const ExportContent& content,
                                      const QString& format);

/// Empty if the drawing's fonts have all its characters.
QString missingCharactersNote(const Drawing& drawing);

} // namespace apn
