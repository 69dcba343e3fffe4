#pragma once

#include "ui/exporting/export_content.h"

class QMimeData;

// An export as bytes. These throw Error. A plot is laid out by a widget, so they are for the GUI thread
// unless layOutPlot() has been called.

namespace apn {

/// The file endings that a kind can be written as, the usual one first. A figure's "csv" is its data.
QStringList formatsOf(ExportKind kind);

/// The one of them that the path ends in, in any letter case.
QString formatOf(const QString& path, ExportKind kind);

/// If the kind is a plot, puts its drawing into the content. For the GUI thread, and quick.
void layOutPlot(const ExportSpec& spec, ExportContent& content);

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
struct Clipping
{
    Clipping(const ExportSpec& spec, const ExportContent& content, const QString& format);

    /// For the GUI thread.
    std::unique_ptr<QMimeData> asMimeData() const;

    QString text;
    QImage image;
    QByteArray svg;
    QByteArray pdf;
};

/// Empty if the drawing's fonts have all its characters.
QString missingCharactersNote(const Drawing& drawing);

} // namespace apn
