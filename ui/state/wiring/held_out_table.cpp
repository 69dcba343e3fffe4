#include "ui/state/wiring/held_out_table.h"

#include "core/base/unused_name.h"
#include "core/files/csv.h"
#include "core/files/file_io.h"

#include <QDir>

namespace apn {

QString writeHeldOut(const QString& model, const std::vector<HeldOutImage>& images)
{
    const QDir folder = QFileInfo(model).absoluteDir();
    std::string text = "path,label\n";
    for (const HeldOutImage& image : images) {
        const QString whole = QDir::cleanPath(QFileInfo(image.path).absoluteFilePath());
        const QString relative = folder.relativeFilePath(whole);
        // Images that are far from the model will not be moved with it.
        text += csvCell((relative.startsWith(u"../../") ? whole : relative).toStdString()) + ',' +
                csvCell(image.className) + '\n';
    }
    const auto pathOf = [&](const std::string& name) {
        return folder.filePath(QString::fromStdString(name + ".csv"));
    };
    // Its name is in every figure of it.
    const char* ending =
        std::ranges::any_of(images, &HeldOutImage::ofEditedSet) ? "-held-out-edited-labels" : "-held-out";
    const QString path = pathOf(
        unusedName(QFileInfo(model).completeBaseName().toStdString() + ending, [&](const std::string& name) {
            QFile file(pathOf(name));
            return file.exists() &&
                   !(file.open(QIODevice::ReadOnly) && file.read(std::ssize(text) + 1).toStdString() == text);
        }));
    writeFile(path, text);
    return path;
}

} // namespace apn
