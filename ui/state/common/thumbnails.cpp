#include "ui/state/common/thumbnails.h"

#include "core/images/decode.h"
#include "ui/drawing/photo.h"

namespace apn {
namespace {

constexpr int longerSide = 400; // the largest tile, or a usual one at twice the screen scale
constexpr qsizetype cacheBytes = qsizetype{160} << 20;
constexpr qsizetype mostWanted = 400; // what was asked for before these has scrolled away

QImage thumbnailOf(const QString& path)
{
    try {
        ImageFile file(path);
        const RgbImage image = file.decode();
        return toQImage(std::max(image.size.width, image.size.height) > longerSide
                            ? reducedImage(image, longerSide)
                            : image);
    } catch (const std::exception&) {
        return {}; // the tile says so, and selecting it gives the cause
    }
}

} // namespace

Thumbnails::Thumbnails(QObject* parent)
    : QObject(parent)
    , m_cache(cacheBytes)
{
}

const QImage* Thumbnails::find(const QString& path)
{
    const QImage* image = m_cache.object(path);
    if (image == nullptr && path != m_inProgress) {
        m_wanted.removeOne(path);
        m_wanted.append(path);
        if (m_wanted.size() > mostWanted) {
            m_wanted.removeFirst();
        }
        startNext();
    }
    return image;
}

void Thumbnails::clear()
{
    m_cache.clear();
    emit ready();
}

void Thumbnails::startNext()
{
    if (!m_inProgress.isNull() || m_wanted.isEmpty()) {
        return;
    }
    m_inProgress = m_wanted.takeLast();
    m_worker.run([this, path = m_inProgress] {
        postTo(this, [this, path, image = thumbnailOf(path)] {
            constexpr qsizetype overhead = 1024;
            m_cache.insert(path, new QImage(image), image.sizeInBytes() + overhead);
            m_inProgress.clear();
            startNext();
            emit ready();
        });
    });
}

} // namespace apn
