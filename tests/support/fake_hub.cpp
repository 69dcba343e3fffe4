#include "tests/support/fake_hub.h"

#include "core/weights/safetensors.h"
#include "tests/support/toy_model.h"

#include <QCryptographicHash>

#include <format>

namespace apn::test {

FakeHub::FakeHub(const std::string& name, const Weights& weights)
    : m_bytes(serializeSafetensors({.tensors = weights.empty() ? colourBackbone() : weights}))
    , m_file{.name = name,
             .revision = std::string(40, 'a'),
             .sha256 = QCryptographicHash::hash(m_bytes, QCryptographicHash::Sha256).toHex().toStdString(),
             .bytes = m_bytes.size()}
    , m_server([this](const FakeRequest& request) {
        const std::optional<FakeReply> other = mishap(request);
        return other ? *other : answer(request);
    })
{
    qputenv("HF_ENDPOINT", m_server.address());
    qputenv("HF_HOME", m_home.path().toUtf8());
    qputenv("no_proxy", "127.0.0.1");
    for (const char* variable : {"HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN", "HF_TOKEN_PATH",
                                 "HUGGING_FACE_HUB_TOKEN", "HF_HUB_DISABLE_IMPLICIT_TOKEN"}) {
        qunsetenv(variable);
    }
}

FakeReply FakeHub::answer(const FakeRequest& request)
{
    const QByteArray path = request.path();
    if (path == "/storage") {
        FakeReply reply =
            fileReply(m_behaviour == Behaviour::TooManyBytes ? m_bytes + m_bytes : m_bytes, request);
        if (m_behaviour == Behaviour::WrongBytes) {
            reply.body.back() = 'x';
        }
        reply.stalls = m_behaviour == Behaviour::Stall;
        reply.cutAfter = reply.stalls ? reply.body.size() / 2 : -1;
        return reply;
    }
    if (path.endsWith(".json")) {
        const QByteArray& file = path.endsWith("/config.json") ? config : preprocessor;
        return {.head = file.isEmpty() ? "404 Not Found" : "200 OK", .body = file};
    }
    ++m_requests;
    if (m_behaviour == Behaviour::NotFound || !path.startsWith("/" + m_file.name + "/resolve/")) {
        return {.head = "404 Not Found"};
    }
    return {.head = QByteArray::fromStdString(std::format(
                "302 Found\nLocation: /storage\nX-Repo-Commit: {}\nX-Linked-Etag: \"{}\"\nX-Linked-Size: {}",
                m_file.revision, m_file.sha256, m_file.bytes))};
}

} // namespace apn::test
