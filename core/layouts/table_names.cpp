#include "core/layouts/table_names.h"

#include "core/layouts/split_words.h"

#include <QFileInfo>
#include <QRegularExpression>

using namespace Qt::StringLiterals;

namespace apn {

std::optional<LabelFile> labelFileCalled(const QString& name)
{
    static const QHash<QString, const char*> formats{{u"_classes.csv"_s, "Roboflow"},
                                                     {u"metadata.csv"_s, "Hugging Face image folder"},
                                                     {u"metadata.jsonl"_s, "Hugging Face image folder"},
                                                     {u"val_annotations.txt"_s, "Tiny ImageNet"},
                                                     {u"places365_val.txt"_s, "Places365"}};
    static const QRegularExpression table(uR"(^(?!part_points\.|.*attribute).*\.(csv|tsv|jsonl)$)"_s);
    static const QRegularExpression aboutLabels(
        u"^(labels?|annotations?|ground|truth|groundtruth|gt|metadata|solution)$"_s);
    const QString file = name.sliced(name.lastIndexOf(u'/') + 1);
    if (const char* layout = formats.value(file.toLower())) {
        return LabelFile{.name = name, .promise = Promise::Format, .layout = layout};
    }
    if (!file.toLower().contains(table)) {
        return std::nullopt;
    }
    const QString stem = QFileInfo(file).completeBaseName();
    const std::optional<SplitName> split = splitNamedIn(stem);
    QStringList words = split ? split->rest : wordsInName(stem);
    const bool likely = words.removeIf([](const QString& word) { return word.contains(aboutLabels); }) > 0;
    if (split && arePlainWords(words)) {
        return LabelFile{.name = name, .promise = Promise::Sure};
    }
    return LabelFile{.name = name, .promise = likely ? Promise::Likely : Promise::Little};
}

} // namespace apn
