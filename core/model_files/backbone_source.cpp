#include "core/model_files/backbone_source.h"

#include "core/files/file_io.h"
#include "core/model_files/hub_cache.h"
#include "core/model_files/hub_client.h"
#include "core/weights/safetensors.h"
#include "core/weights/weights_file.h"

#include <QFileInfo>

#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

std::string addressOf(const HubFile& file)
{
    // An HF_ENDPOINT may carry a password, which has no place in a message.
    return downloadUrl(file).toString(QUrl::RemoveUserInfo).toStdString();
}

Weights weightsOf(QByteArrayView bytes, const QString& path)
{
    try {
        return parseSafetensors(bytes).tensors;
    } catch (const Error& error) {
        throw error.inFile(path.toStdString());
    }
}

HubFile resolve(const std::string& name, const Job& job)
{
    try {
        return lookUpOnHub(name, job);
    } catch (const Error& error) {
        if (const std::optional<HubFile> cached = cachedHubFile(name)) {
            return *cached;
        }
        throw Error(name,
                    "there is no such file, and no backbone of that name could be downloaded (" +
                        error.cause() + ")",
                    "Check the name, or give the path of its weights.");
    }
}

} // namespace

BackboneUnavailable::BackboneUnavailable(HubFile file, const std::string& reason)
    : Error({}, std::format("the backbone {} is needed, and could not be downloaded ({})", file.name, reason),
            std::format("Get model.safetensors ({} MB) from {}", (file.bytes + 500'000) / 1'000'000,
                        addressOf(file)))
    , m_hubFile(std::move(file))
{
}

Weights obtainBackbone(const HubFile& file, const Job& job)
{
    const QString path = cachePath(file);
    if (QFileInfo::exists(path)) {
        const QByteArray cached = readFile(path, maxWeightsBytes);
        if (matches(cached, file)) {
            return weightsOf(cached, path);
        }
        job.onNotice(fileError(path, u"the cached backbone is damaged"_s, u"Fetching it again."_s).what());
    }
    QByteArray bytes;
    try {
        bytes = downloadFromHub(file, job);
    } catch (const Error& error) {
        throw BackboneUnavailable(file, error.cause());
    }
    storeInCache(file, bytes);
    return weightsOf(bytes, path);
}

void adoptBackbone(const HubFile& file, const QString& path)
{
    const QByteArray bytes = readFile(path, maxWeightsBytes);
    if (!matches(bytes, file)) {
        throw Error(path.toStdString(),
                    "this is not the model.safetensors of " + file.name + " (its SHA-256 differs)",
                    "Get it from " + addressOf(file));
    }
    storeInCache(file, bytes);
}

BackboneChoice chooseBackbone(const QString& nameOrPath, const Job& job)
{
    const std::string name = nameOrPath.toStdString();
    if (QFileInfo::exists(nameOrPath) || !isHubName(name) || hasWeightsSuffix(nameOrPath)) {
        return {.hubFile = std::nullopt, .weights = readWeights(nameOrPath, job)};
    }
    const HubFile file = resolve(name, job);
    return {.hubFile = file, .weights = obtainBackbone(file, job)};
}

} // namespace apn
