#pragma once

#include <QObject>
#include <QStringList>

#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>

namespace apn {

struct ScoredImage;

/// The user's tags on one set's images, by tagNameOf().
using SetTags = std::unordered_map<std::string, std::set<std::string>>;
/// By the path of the set, so they outlast its being closed.
using Tags = std::map<QString, SetTags>;

/// The image's name or, for a table without paths, its row.
std::string tagNameOf(const ScoredImage& image);

/// Null if the image has none. `tags` may be null too.
const std::set<std::string>* tagsOf(const SetTags* tags, const ScoredImage& image);

/// An image's tags with "; " between them.
std::string tagText(const SetTags* tags, const ScoredImage& image);

class TagStore : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    /// A snapshot that never changes, so a worker may hold it.
    std::shared_ptr<const Tags> all() const { return m_tags; }
    void replace(Tags tags);
    /// Null if the set has none.
    const SetTags* of(const QString& setPath) const;
    /// Every tag that is in use, sorted.
    QStringList names() const;

    /// `images` gives the tagNameOf() of each, by the path of its set.
    void setTag(const std::map<QString, std::vector<std::string>>& images, const std::string& tag,
                bool present);
    void moveSet(const QString& from, const QString& to);

signals:
    void changed();

private:
    std::shared_ptr<const Tags> m_tags = std::make_shared<const Tags>();
};

} // namespace apn
