#include "core/datasets/name_matching.h"

#include "core/base/names.h"
#include "core/files/file_io.h"

#include <QHash>

#include <algorithm>
#include <format>
#include <numeric>
#include <ranges>

namespace apn {
namespace {

constexpr std::size_t maxListed = 50;
constexpr qsizetype comparedLength = 40;
constexpr std::size_t maxCompared = 5000;

/// Levenshtein's distance.
qsizetype editsBetween(QStringView first, QStringView second)
{
    std::vector<qsizetype> row(second.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const QChar letter : first) {
        qsizetype diagonal = row[0]++;
        for (qsizetype index = 0; index < second.size(); ++index) {
            const qsizetype changed = diagonal + (letter == second[index] ? 0 : 1);
            diagonal = std::exchange(row[index + 1], std::min({changed, row[index] + 1, row[index + 1] + 1}));
        }
    }
    return row.back();
}

std::size_t nearest(const QString& key, const QStringList& keys, const std::vector<std::size_t>& candidates)
{
    std::vector<qsizetype> edits;
    for (const std::size_t index : candidates | std::views::take(maxCompared)) {
        edits.push_back(editsBetween(QStringView(key).left(comparedLength),
                                     QStringView(keys[static_cast<qsizetype>(index)]).left(comparedLength)));
    }
    return candidates[std::ranges::min_element(edits) - edits.begin()];
}

} // namespace

QString nameKey(const QString& name)
{
    // macOS stores a folder's accents apart from their letters, and a spreadsheet curls apostrophes.
    const QString plain = name.normalized(QString::NormalizationForm_KC).toCaseFolded().replace(u'’', u'\'');
    return QString::fromStdString(classKey(plain.simplified().toStdString()));
}

std::vector<std::size_t> placesOf(std::span<const std::string> names, std::span<const std::string> known)
{
    QHash<QString, std::size_t> byName;
    QHash<QString, std::size_t> byKey;
    for (std::size_t index = 0; index < known.size(); ++index) {
        const QString name = QString::fromStdString(known[index]);
        const QString key = nameKey(name);
        byName.insert(name, byName.value(name, index));
        byKey.insert(key, byKey.contains(key) ? noPlace : index);
    }
    std::vector<std::size_t> places;
    for (const std::string& text : names) {
        const QString name = QString::fromStdString(text);
        places.push_back(byName.value(name, byKey.value(nameKey(name), noPlace)));
    }
    return places;
}

std::vector<std::size_t> matchNames(std::span<const std::string> names, std::span<const std::string> known,
                                    const QString& file, const QString& fault, const QString& advice)
{
    std::vector<std::size_t> places = placesOf(names, known);
    std::vector<std::string> unmatched;
    std::vector<bool> taken(known.size());
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (places[index] == noPlace) {
            unmatched.push_back(names[index]);
        } else {
            taken[places[index]] = true;
        }
    }
    if (unmatched.empty()) {
        return places;
    }

    QStringList keys;
    std::ranges::transform(known, std::back_inserter(keys), nameKey, QString::fromStdString);
    // A misspelt name's partner is one that nothing else has claimed, if there is any.
    const bool allTaken = std::ranges::count(taken, false) == 0;
    std::vector<std::size_t> candidates;
    std::ranges::copy_if(std::views::iota(std::size_t{0}, known.size()), std::back_inserter(candidates),
                         [&](std::size_t index) { return allTaken || !taken[index]; });
    for (std::string& name : unmatched | std::views::take(known.empty() ? 0 : maxListed)) {
        name = std::format(R"("{}" (nearest: "{}"))", name,
                           known[nearest(nameKey(QString::fromStdString(name)), keys, candidates)]);
    }
    throw fileError(file, fault + u' ' + QString::fromStdString(listed(unmatched, maxListed)), advice);
}

std::size_t classCalled(const std::string& name, std::span<const std::string> classNames)
{
    return matchNames({&name, 1}, classNames, {}, QStringLiteral("the model has no class called")).front();
}

std::string listed(std::span<const std::string> names, std::size_t most)
{
    std::string text;
    for (const std::string& name : names.first(std::min(names.size(), most))) {
        text += (text.empty() ? "" : ", ") + name;
    }
    return names.size() > most ? std::format("{} and {} more", text, names.size() - most) : text;
}

} // namespace apn
