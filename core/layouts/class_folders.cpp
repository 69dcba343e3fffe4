#include "core/layouts/class_folders.h"

#include "core/files/file_io.h"
#include "core/layouts/split_folders.h"
#include "core/layouts/split_words.h"

#include <QDir>
#include <QRegularExpression>
#include <QSet>

#include <algorithm>
#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

using Folders = ListingChoices::Folders;

void labelAll(const ListedFolder& folder, const QString& label)
{
    for (LayoutRow& image : folder.images) {
        image.className = label;
    }
}

/// As a/ is in SUN and Places, with a/abbey and a/airport in it.
bool isInitial(const ListedFolder& folder)
{
    if (folder.name.size() != 1 || !folder.name.front().isLetter()) {
        return false;
    }
    const auto startsWithIt = [&](const ListedFolder& inner) {
        return inner.name.startsWith(folder.name, Qt::CaseInsensitive) && !inner.onlyRepeats(folder.name) &&
               std::ranges::count_if(inner.name, [](QChar letter) { return letter.isLetter(); }) > 1;
    };
    return 2 * folder.looseCount() < folder.images.size() &&
           std::ranges::all_of(folder.subfolders(), startsWithIt);
}

/// Every folder of one letter must be one, and a few others may lie beside them.
bool areInitials(const std::vector<ListedFolder>& folders)
{
    const auto letters =
        std::ranges::count_if(folders, [](const ListedFolder& folder) { return folder.name.size() == 1; });
    return 2 * letters > std::ssize(folders) && std::ranges::count_if(folders, isInitial) == letters;
}

/// A class has images of its own. A wrapper has at most a few, such as a preview.
bool wrapsFolders(const ListedFolder& folder)
{
    const std::size_t inner = folder.subfolders().size();
    const std::size_t loose = folder.looseCount();
    return loose == 0 || (inner > 1 && loose * (inner + 1) < folder.images.size());
}

/// The splits that it has, perhaps inside wrappers.
std::optional<Siblings> splitsWithin(const ListedFolder& folder)
{
    std::vector<ListedFolder> inner = folder.subfolders();
    while (inner.size() == 1) {
        inner = inner.front().subfolders();
    }
    Siblings siblings = sortSiblings(inner);
    return siblings.kinds() > 1 && siblings.others.size() <= siblings.splits.size()
               ? std::optional(std::move(siblings))
               : std::nullopt;
}

class FolderReader
{
public:
    FolderReader(Folders said, Dataset& dataset)
        : m_said(said)
        , m_dataset(&dataset)
    {
    }

    void read(const ListedFolder& top)
    {
        if (m_said == Folders::Classes) {
            std::ranges::for_each(top.subfolders(),
                                  [](const ListedFolder& folder) { labelAll(folder, folder.name); });
            return;
        }
        ListedFolder root = top;
        while (const std::optional<ListedFolder> inner = readOrUnwrap(root, top.name)) {
            root = *inner;
        }
        if (!root.path.isEmpty()) {
            m_dataset->notes.push_back(std::format("The dataset lies in {}.", root.path.toStdString()));
        }
        if (!m_extras.isEmpty()) {
            m_dataset->notes.push_back(
                std::format("These folders are neither splits nor classes: {}.", someOf(m_extras)));
        }
    }

private:
    /// Gives the folder to go on with, if this one only wraps the dataset.
    std::optional<ListedFolder> readOrUnwrap(const ListedFolder& root, const QString& topName)
    {
        const std::vector<ListedFolder> folders = root.subfolders();
        const Siblings siblings = sortSiblings(folders);
        std::vector<ListedFolder> withSplits;
        std::ranges::copy_if(folders, std::back_inserter(withSplits),
                             [](const ListedFolder& folder) { return splitsWithin(folder).has_value(); });
        if (folders.size() == 1 && withSplits.size() == 1) {
            return folders.front();
        }
        if (m_said == Folders::Splits ? !siblings.splits.empty() : areSplits(siblings, m_dataset->source)) {
            readSplits(siblings);
        } else if (withSplits.size() == 1 && 2 * withSplits.front().images.size() > root.images.size()) {
            for (const ListedFolder& folder : folders) {
                m_extras += folder.path == withSplits.front().path ? QStringList() : QStringList{folder.path};
            }
            return withSplits.front();
        } else if (2 * withSplits.size() > folders.size()) {
            readSplitsInClasses(folders);
        } else if (folders.size() == 1 && !areInitials(folders) &&
                   (wrapsFolders(folders.front()) || folders.front().onlyRepeats(topName))) {
            return folders.front();
        } else {
            readClasses(folders);
        }
        return std::nullopt;
    }

    void readClasses(const std::vector<ListedFolder>& folders)
    {
        const bool initials = areInitials(folders);
        const QStringList names = namesOf(folders);
        const QSet<QString> classes(names.begin(), names.end());
        for (const ListedFolder& folder : folders) {
            const QStringList inner = namesOf(folder.subfolders());
            // Some archives hold the whole dataset a second time, among its classes.
            const auto repeated = std::ranges::count_if(
                inner, [&](const QString& name) { return name != folder.name && classes.contains(name); });
            const bool isCopy = repeated > 1 && repeated == std::ssize(folders) - 1;
            if (initials && isInitial(folder)) {
                m_dataset->layout = "Class folders under their initials";
                for (LayoutRow& image : folder.images) {
                    image.className =
                        image.name.sliced(folder.path.size()).section(u'/', 0, -2).replace(u'/', u'_');
                }
            } else if (initials || isCopy ||
                       QStringList{u"unlabeled"_s, u"unlabelled"_s}.contains(folder.name,
                                                                             Qt::CaseInsensitive)) {
                m_extras.append(folder.path);
            } else {
                labelAll(folder, folder.name);
            }
        }
    }

    void readSplits(const Siblings& siblings)
    {
        QStringList renamed;
        for (const auto& [folder, split] : siblings.splits) {
            // A folder that another split has too is a class, whatever its name, and even if it is alone.
            QSet<QString> elsewhere;
            for (const SplitFolder& other : siblings.splits) {
                const QStringList names =
                    other.split == split ? QStringList() : namesOf(other.folder.unwrapped().subfolders());
                elsewhere += QSet<QString>(names.begin(), names.end());
            }
            ListedFolder parent = folder;
            std::vector<ListedFolder> inner = parent.subfolders();
            while (inner.size() == 1 && !elsewhere.contains(inner.front().name) && !areInitials(inner) &&
                   (inner.front().onlyRepeats(parent.name) ||
                    splitNamedIn(inner.front().name).value_or(SplitName()).split == split ||
                    (wrapsFolders(inner.front()) && inner.front().unwrapped().subfolders().size() > 1))) {
                parent = inner.front();
                inner = parent.subfolders();
            }
            readClasses(inner);
            for (LayoutRow& image : folder.images) {
                image.split = split;
            }
            if (const QLatin1StringView word(nameOf(split));
                folder.name.compare(word, Qt::CaseInsensitive) != 0) {
                renamed.append(u"%1 is %2"_s.arg(folder.name, word));
            }
        }
        if (!renamed.isEmpty()) {
            m_dataset->notes.push_back(std::format("Of its folders, {}.", someOf(renamed)));
        }
        std::ranges::transform(siblings.others, std::back_inserter(m_extras), &ListedFolder::path);
    }

    /// As in cat/train and cat/test.
    void readSplitsInClasses(const std::vector<ListedFolder>& folders)
    {
        for (const ListedFolder& folder : folders) {
            const Siblings siblings = splitsWithin(folder).value_or(Siblings());
            if (siblings.haveClassFolders()) {
                throw fileError(m_dataset->source,
                                u"it holds several datasets, each with its own splits (%1)"_s.arg(
                                    QString::fromStdString(someOf(namesOf(folders)))),
                                listingAdvice(u"Open one of them"_s, u"--folders classes"_s));
            }
            labelAll(folder, folder.name);
            for (const auto& [inner, split] : siblings.splits) {
                for (LayoutRow& image : inner.images) {
                    image.split = split;
                }
            }
        }
        m_dataset->layout = "Class folders with the splits inside";
    }

    Folders m_said;
    Dataset* m_dataset;
    QStringList m_extras;
};

} // namespace

void readClassFolders(std::span<LayoutRow> images, Folders said, Dataset& dataset)
{
    dataset.layout = "Class folders";
    FolderReader(said, dataset)
        .read({.name = QDir(QDir(dataset.imageFolder).absolutePath()).dirName(), .images = images});
}

bool haveRealClasses(std::span<const LayoutRow> images)
{
    QSet<QString> classes;
    for (const LayoutRow& image : images) {
        classes.insert(image.className);
    }
    classes.remove(QString());
    const auto isStore = [](const QString& name) {
        static const QRegularExpression word(uR"((^|[\W_])(images|imgs|part|batch|shard)([\W_\d]|$))"_s,
                                             QRegularExpression::CaseInsensitiveOption);
        return name.contains(word);
    };
    return classes.size() > 1 && 2 * std::ranges::count_if(classes, isStore) < classes.size();
}

} // namespace apn
