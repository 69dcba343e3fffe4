#include "ui/state/common/recent_files.h"

#include <QSettings>

namespace apn {
namespace {

constexpr qsizetype capacity = 10;

} // namespace

RecentFiles::RecentFiles(QSettings& settings, const char* key)
    : m_settings(&settings)
    , m_key(key)
{
}

QStringList RecentFiles::paths() const
{
    return m_settings->value(m_key).toStringList();
}

void RecentFiles::add(const QString& path)
{
    QStringList list = paths();
    list.removeAll(path);
    list.prepend(path);
    m_settings->setValue(m_key, list.mid(0, capacity));
}

void RecentFiles::clear()
{
    m_settings->remove(m_key);
}

} // namespace apn
