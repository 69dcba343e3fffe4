#include "ui/state/recent_files.h"

#include <QSettings>

namespace apn {
namespace {

constexpr const char* key = "recentFiles";
constexpr qsizetype capacity = 10;

} // namespace

RecentFiles::RecentFiles(QSettings& settings)
    : m_settings(&settings)
{
}

QStringList RecentFiles::paths() const
{
    return m_settings->value(key).toStringList();
}

void RecentFiles::add(const QString& path)
{
    QStringList list = paths();
    list.removeAll(path);
    list.prepend(path);
    m_settings->setValue(key, list.mid(0, capacity));
}

void RecentFiles::clear()
{
    m_settings->remove(key);
}

} // namespace apn
