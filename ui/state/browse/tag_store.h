#pragma once

#include "ui/document/tags.h"

#include <QObject>
#include <QStringList>

#include <memory>

namespace apn {

class TagStore : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    /// A snapshot that never changes, so a worker may hold it.
    std::shared_ptr<const AllTags> all() const { return m_tags; }
    void replace(AllTags tags);
    /// Null if the set has none.
    const SetTags* of(const QString& setPath) const;
    /// Every tag that is in use, sorted.
    QStringList names() const;

    /// `images` gives the editName() of each, by the path of its set.
    void setTag(const std::map<QString, std::vector<std::string>>& images, const std::string& tag,
                bool present);
    void moveSet(const QString& from, const QString& to);

signals:
    void changed();

private:
    std::shared_ptr<const AllTags> m_tags = std::make_shared<const AllTags>();
};

} // namespace apn
