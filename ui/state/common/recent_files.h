#pragma once

#include <QStringList>

class QSettings;

namespace apn {

/// The files and folders that were opened last, newest first, kept in the settings.
class RecentFiles
{
public:
    explicit RecentFiles(QSettings& settings, const char* key = "recentFiles");

    QStringList paths() const;
    void add(const QString& path);
    void clear();

private:
    QSettings* m_settings;
    const char* m_key;
};

} // namespace apn
