#include "core/layouts/split_folders.h"

#include "core/files/file_io.h"
#include "core/layouts/split_words.h"

#include <QRegularExpression>
#include <QSet>

#include <algorithm>
#include <set>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

QSet<QString> classFoldersIn(const ListedFolder& folder)
{
    const QStringList names = namesOf(folder.unwrapped().subfolders());
    return {names.begin(), names.end()};
}

struct NamedFolder
{
    const ListedFolder* folder = nullptr;
    SplitName name;
    QSet<QString> classes;

    /// train comes before train_images, and that before train_masks.
    int doubt() const
    {
        return static_cast<int>(!name.rest.isEmpty()) + static_cast<int>(!arePlainWords(name.rest));
    }
};

std::vector<NamedFolder> namedLikeSplits(const std::vector<ListedFolder>& folders)
{
    std::vector<NamedFolder> named;
    for (const ListedFolder& folder : folders) {
        if (const std::optional<SplitName> name = splitNamedIn(folder.name)) {
            named.push_back({.folder = &folder, .name = *name, .classes = classFoldersIn(folder)});
        }
    }
    const auto has = [&](Split split) {
        return std::ranges::any_of(
            named, [&](const NamedFolder& one) { return one.name.split == split && !one.name.isEval; });
    };
    const Split eval = splitOfEval(has(Split::Validation), has(Split::Test));
    for (NamedFolder& one : named) {
        one.name.split = one.name.isEval ? eval : one.name.split;
    }
    // Places365 has data_256 beside val_256.
    const auto data = std::ranges::find_if(folders, [&](const ListedFolder& folder) {
        return folder.name.startsWith(u"data_") && std::ranges::any_of(named, [&](const NamedFolder& one) {
                   return one.folder->name == u"val" + folder.name.sliced(4);
               });
    });
    if (data != folders.end() && !has(Split::Train)) {
        named.push_back(
            {.folder = &*data, .name = {.split = Split::Train, .rest = wordsInName(data->name).mid(1)}});
    }
    return named;
}

/// Whether its name says that it holds something else than one class.
bool isNamedLikeAnExtra(const ListedFolder& folder)
{
    static const QRegularExpression words(
        u"\\b(unlabell?ed|unsup|pred|predict|predictions?|inference|samples?|examples?|demo|extra|meta|docs?|masks?|aug|augmented)\\b"_s);
    return wordsInName(folder.name).join(u' ').contains(words) || folder.onlyRepeats({});
}

} // namespace

std::size_t Siblings::kinds() const
{
    std::set<Split> found;
    std::ranges::transform(splits, std::inserter(found, found.end()), &SplitFolder::split);
    return found.size();
}

bool Siblings::haveClassFolders() const
{
    return std::ranges::any_of(splits, [](const SplitFolder& one) {
        const ListedFolder inner = one.folder.unwrapped();
        return 2 * inner.looseCount() < inner.images.size();
    });
}

Siblings sortSiblings(const std::vector<ListedFolder>& folders)
{
    const std::vector<NamedFolder> named = namedLikeSplits(folders);
    std::map<Split, int> leastDoubt;
    for (const NamedFolder& one : named) {
        int& least = leastDoubt.try_emplace(one.name.split, one.doubt()).first->second;
        least = std::min(least, one.doubt());
    }
    Siblings siblings;
    QSet<QString> taken;
    for (const NamedFolder& one : named) {
        const auto isPartner = [&](const NamedFolder& other) {
            return other.name.split != one.name.split &&
                   (other.name.rest == one.name.rest || other.classes.intersects(one.classes));
        };
        if (one.doubt() == leastDoubt[one.name.split] &&
            (one.doubt() < 2 || std::ranges::any_of(named, isPartner))) {
            siblings.splits.push_back({.folder = *one.folder, .split = one.name.split});
            taken.insert(one.folder->name);
        }
    }
    std::ranges::copy_if(folders, std::back_inserter(siblings.others),
                         [&](const ListedFolder& folder) { return !taken.contains(folder.name); });
    return siblings;
}

bool areSplits(const Siblings& siblings, const QString& source)
{
    std::vector<ListedFolder> rivals = siblings.others;
    std::erase_if(rivals, isNamedLikeAnExtra);
    if (siblings.splits.empty() || rivals.empty()) {
        return !siblings.splits.empty();
    }
    QSet<QString> classes;
    QStringList names;
    bool shareClasses = false;
    for (const SplitFolder& one : siblings.splits) {
        const QSet<QString> own = classFoldersIn(one.folder);
        shareClasses = shareClasses || classes.intersects(own);
        classes += own;
        names.append(one.folder.name);
    }
    const bool outnumbered = rivals.size() > siblings.splits.size();
    if (siblings.kinds() > 1 && siblings.haveClassFolders()) {
        return shareClasses || !outnumbered;
    }
    const bool rivalsHaveTheClasses = std::ranges::any_of(
        rivals, [&](const ListedFolder& folder) { return classFoldersIn(folder).intersects(classes); });
    const bool oneFlatRival = rivals.size() == 1 && classFoldersIn(rivals.front()).isEmpty();
    if (siblings.haveClassFolders() ? !outnumbered && (rivalsHaveTheClasses || oneFlatRival)
                                    : siblings.kinds() > rivals.size()) {
        throw fileError(source,
                        u"its folders %1 may be splits or classes"_s.arg(
                            QString::fromStdString(someOf(names + namesOf(rivals)))),
                        listingAdvice(u"If they are splits, name them train, val and test"_s,
                                      u"--folders classes|splits"_s));
    }
    return false;
}

} // namespace apn
