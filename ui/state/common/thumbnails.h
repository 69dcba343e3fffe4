#pragma once

#include "ui/state/common/worker.h"

#include <QCache>
#include <QImage>
#include <QStringList>

namespace apn {

/// Small copies of images, made in the background. What was asked for last is made first, since that is what
/// is on the screen.
class Thumbnails : public QObject
{
    Q_OBJECT

public:
    explicit Thumbnails(QObject* parent = nullptr);

    /// Null until ready() has been sent for it. The image is null if the file cannot be read.
    const QImage* find(const QString& path);
    /// For when files may have changed.
    void clear();

signals:
    void ready();

private:
    void startNext();

    QCache<QString, QImage> m_cache;
    QStringList m_wanted;
    QString m_inProgress;
    Worker m_worker;
};

} // namespace apn
