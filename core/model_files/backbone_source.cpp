#include "core/model_files/backbone_source.h"

#include "core/files/file_io.h"
#include "core/files/http.h"
#include "core/model_files/hub_cache.h"
#include "core/model_files/hub_client.h"
#include "core/weights/safetensors.h"
#include "core/weights/weights_file.h"

#include <QDir>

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
    const std::optional<HubFile> cached = cachedHubFile(name);
    try {
        return lookUpOnHub(name, !cached, job);
    } catch (const HttpError& error) {
        if (cached) {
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

Weights obtainFromHub(const HubFile& file, const Job& job)
{
    const QString path = cachePath(file);
    if (QFileInfo::exists(path)) {
        const QByteArray cached = readFile(path, maxWeightsBytes);
        if (matches(cached, file)) {
            return weightsOf(cached, path);
        }
        job.onNotice(fileError(path, u"the cached backbone is damaged"_s, u"Fetching it again."_s).what());
    }
    try {
        return weightsOf(downloadFromHub(file, job), path);
    } catch (const HttpError& error) {
        throw BackboneUnavailable(file, error.cause());
    }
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

NamedWeights obtainWeights(const QString& nameOrPath, const Job& job)
{
    const std::string name = nameOrPath.toStdString();
    if (QFileInfo::exists(nameOrPath) || !isHubName(name) || hasWeightsSuffix(nameOrPath)) {
        return {.hubFile = std::nullopt, .tensors = readWeights(nameOrPath, job)};
    }
    const HubFile file = resolve(name, job);
    return {.hubFile = file, .tensors = obtainFromHub(file, job)};
}

ConfigFiles configsOf(const QString& path, const std::optional<HubFile>& hubFile, const Job& job)
try {
    const auto read = [&](const QString& name) {
        if (hubFile) {
            return configOnHub(*hubFile, name, job);
        }
        const QString beside = QFileInfo(path).absoluteDir().filePath(name);
        return QFileInfo(beside).isFile() ? readFile(beside, mostConfigBytes) : QByteArray();
    };
    ConfigFiles files{.config = read(u"config.json"_s)};
    if (!files.config.contains("\"pretrained_cfg\"")) { // timm keeps all in the one file
        files.preprocessor = read(u"preprocessor_config.json"_s);
    }
    return files;
} catch (const HttpError& error) {
    throw fileError(
        path, u"its config, which says how to run it, could not be downloaded (%1)"_s.arg(error.cause()),
        u"Try again with a network, or give a folder with its weights and its JSON files."_s);
}

} // namespace apn
