#include "core/datasets/edit_table.h"

#include "core/datasets/name_matching.h"
#include "core/files/csv.h"
#include "core/files/file_io.h"

#include <QDir>

#include <format>
#include <ranges>
#include <set>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr std::string_view editHeader = "dataset,path,edit,label";

LabelEdit editOfRow(const CsvReader& table, std::optional<qsizetype> editColumn,
                    std::optional<qsizetype> labelColumn)
{
    const std::string label = table.text(labelColumn).toStdString();
    const QString word = keywordOf(table.text(editColumn));
    if (word.isEmpty() || word.startsWith(u"relabel")) {
        if (label.empty()) {
            throw table.error(u"there is no new label"_s, u"Give one, or accept or exclude as the edit."_s);
        }
        return {.kind = Edit::Relabelled, .label = label};
    }
    for (const Edit kind : {Edit::Accepted, Edit::Excluded}) {
        if (word.startsWith(QLatin1StringView(nameOf(kind)))) {
            return {.kind = kind};
        }
    }
    throw table.cellError(editColumn.value_or(0), u"is not relabel, accept or exclude"_s);
}

} // namespace

const SetEdits* Edits::of(const QString& dataset) const
{
    const QFileInfo wanted(QDir::cleanPath(QFileInfo(dataset).absoluteFilePath()));
    const auto isAt = [&](const auto& set) {
        return set.first == wanted.filePath() || (wanted.exists() && QFileInfo(set.first) == wanted);
    };
    const auto hasMoved = [&](const auto& set) {
        return !QFileInfo::exists(set.first) && QFileInfo(set.first).fileName() == wanted.fileName();
    };
    auto found = std::ranges::find_if(sets, isAt);
    if (found == sets.end() && !file.isEmpty()) {
        found = std::ranges::find_if(sets, hasMoved);
    }
    found = found == sets.end() ? sets.find({}) : found;
    return found == sets.end() || dataset.isEmpty() ? nullptr : &found->second;
}

void Edits::set(const QString& dataset, const std::string& image, const LabelEdit& edit)
{
    if (edit.kind != Edit::None) {
        sets[dataset][image] = edit;
    } else if (sets[dataset].erase(image); sets[dataset].empty()) {
        sets.erase(dataset);
    }
}

std::size_t Edits::count() const
{
    std::size_t count = 0;
    for (const SetEdits& edits : sets | std::views::values) {
        count += edits.size();
    }
    return count;
}

std::map<std::string, std::size_t> Edits::placeLabels(const SetEdits& edits,
                                                      std::vector<std::string>& classes) const
{
    std::set<std::string> distinct;
    for (const LabelEdit& edit : edits | std::views::values) {
        if (edit.kind == Edit::Relabelled) {
            distinct.insert(edit.label);
        }
    }
    const std::vector labels(distinct.begin(), distinct.end());
    const std::vector<std::size_t> places =
        file.isEmpty() ? placesOf(labels, classes)
                       : matchNames(labels, classes, file, u"there is no class called"_s);
    std::map<std::string, std::size_t> placed;
    for (std::size_t index = 0; index < labels.size(); ++index) {
        placed[labels[index]] = places[index] == noPlace ? classes.size() : places[index];
        if (places[index] == noPlace) {
            classes.push_back(labels[index]);
        }
    }
    return placed;
}

void Edits::reportApplied(std::size_t applied, const Job& job) const
{
    if (file.isEmpty() || applied >= count()) {
        return;
    }
    if (applied == 0) {
        throw fileError(file, u"none of its edits is of one of these images"_s,
                        u"Check the dataset that it names, and spell each path as apnscope export does."_s);
    }
    job.onNotice(std::format("{}: {} of its {} edits are of images that are not here.", file.toStdString(),
                             count() - applied, count()));
}

Edits readEditTable(const QString& path)
{
    const QStringList pathNames{u"path"_s, u"image"_s, u"file"_s, u"filename"_s};
    CsvReader table(path, pathNames);
    const std::optional<qsizetype> dataset = table.column({u"dataset"_s});
    const std::optional<qsizetype> image = table.column(pathNames);
    const std::optional<qsizetype> kind = table.column({u"edit"_s});
    const std::optional<qsizetype> label = table.column({u"new_label"_s, u"label"_s});
    if (!kind && !label) {
        throw fileError(path, u"it has no column edit or label"_s);
    }
    Edits edits{.file = path};
    const QDir folder = QFileInfo(path).absoluteDir();
    while (table.next()) {
        const QString of = table.text(dataset);
        const std::string name = table.text(image).toStdString();
        const LabelEdit edit = editOfRow(table, kind, label);
        if (name.empty()) {
            throw table.error(u"there is no path"_s);
        }
        SetEdits& set = edits.sets[of.isEmpty() ? of : QDir::cleanPath(folder.absoluteFilePath(of))];
        if (set.try_emplace(name, edit).first->second != edit) {
            throw table.cellError(image.value_or(0), u"has another edit in an earlier row"_s);
        }
    }
    if (edits.sets.size() > 1 && edits.sets.contains({})) {
        throw fileError(path, u"some rows name their dataset, and others do not"_s,
                        u"Fill in the column, or remove it."_s);
    }
    return edits;
}

void writeEditTable(const QString& path, const Edits& edits)
{
    std::string text = std::format("{}\n", editHeader);
    for (const auto& [dataset, images] : edits.sets) {
        const std::string of = csvCell(dataset.toStdString());
        for (const auto& [name, edit] : std::map(images.begin(), images.end())) {
            text += std::format("{},{},{},{}\n", of, csvCell(name), nameOf(edit.kind), csvCell(edit.label));
        }
    }
    writeFile(path, text);
}

void refuseEditTable(const QString& path)
{
    if (QFile file(path); QFileInfo(file).isFile() && file.open(QIODevice::ReadOnly) &&
                          file.read(editHeader.size() + 3).contains(editHeader)) {
        throw fileError(path, u"this is a table of edits, and not a dataset"_s,
                        u"Name the dataset or its run, and give this table with --edits."_s);
    }
}

std::size_t applyEdits(Dataset& dataset, const Edits& edits, std::span<const std::string> otherClasses)
{
    const SetEdits* own = edits.of(dataset.source);
    if (own == nullptr) {
        return 0;
    }
    std::vector<std::string> classes = dataset.classNames;
    for (std::size_t index = 0; const std::size_t place : placesOf(otherClasses, dataset.classNames)) {
        if (place == noPlace) {
            classes.push_back(otherClasses[index]);
        }
        ++index;
    }
    std::map<std::string, std::size_t> places = edits.placeLabels(*own, classes);
    for (std::size_t& place : places | std::views::values) {
        const std::string& name = classes[place];
        place = std::ranges::find(dataset.classNames, name) - dataset.classNames.begin();
        if (place == dataset.classNames.size()) {
            dataset.classNames.push_back(name);
            dataset.classWords.resize(dataset.classWords.empty() ? 0 : dataset.classNames.size());
        }
    }
    std::size_t applied = 0;
    for (DatasetImage& image : dataset.images) {
        if (const auto edit = own->find(image.name.toStdString()); edit != own->end()) {
            const auto& [kind, label] = edit->second;
            const bool changesNothing = kind == Edit::Relabelled &&
                                        std::exchange(image.classIndex, places.at(label)) == places.at(label);
            image.edit = changesNothing ? Edit::None : kind;
            ++applied;
        }
    }
    return applied;
}

} // namespace apn
