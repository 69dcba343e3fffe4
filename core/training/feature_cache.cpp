#include "core/training/feature_cache.h"

#include "core/files/json.h"
#include "core/model_files/model_hash.h"
#include "core/runs/run_file.h"
#include "core/weights/safetensors.h"

#include <QDateTime>
#include <QDir>
#include <QStandardPaths>

using namespace Qt::StringLiterals;

namespace apn {

FeatureCache::FeatureCache(const Model& model)
    : m_prefix(folder() + u"/%1-%2-"_s.arg(networkHash(model).substr(0, 16)).arg(pipelineVersion))
{
}

QString FeatureCache::folder()
{
    const QString path =
        QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + u"/apnscope/features";
    // It holds small copies of the user's images.
    QDir().mkpath(path);
    QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return path;
}

std::optional<ImageFeatures> FeatureCache::find(const std::string& hash) const
{
    QFile file(m_prefix + QString::fromStdString(hash));
    if (!file.open(QIODevice::ReadOnly)) {
        return std::nullopt;
    }
    try {
        Safetensors content = parseSafetensors(file.readAll());
        file.setFileTime(QDateTime::currentDateTimeUtc(), QFileDevice::FileModificationTime);
        const Json facts = parseJson(content.metadata.at("facts"));
        return ImageFeatures{.cells = std::move(content.tensors.at("cells")),
                             .logits = facts.at("logits"),
                             .classToken = facts.at("class_token"),
                             .crop = std::move(content.files.at("crop")),
                             .photo = {.width = facts.at("width"), .height = facts.at("height")}};
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

void FeatureCache::store(const std::string& hash, const ImageFeatures& features) const
{
    const Json facts{{"logits", features.logits},
                     {"class_token", features.classToken},
                     {"width", features.photo.width},
                     {"height", features.photo.height}};
    // Not atomically, which would wait for the disk at each image. A file that is cut short is not read.
    if (QFile file(m_prefix + QString::fromStdString(hash)); file.open(QIODevice::WriteOnly)) {
        file.write(serializeSafetensors({.tensors = {{"cells", features.cells}},
                                         .metadata = {{"facts", facts.dump()}},
                                         .files = {{"crop", features.crop}}},
                                        Precision::Half));
    }
}

void FeatureCache::trim()
{
    qint64 bytes = 0;
    for (const QFileInfo& file : QDir(folder()).entryInfoList(QDir::Files, QDir::Time)) {
        bytes += file.size();
        if (bytes > mostBytes) {
            QFile::remove(file.filePath());
        }
    }
}

} // namespace apn
