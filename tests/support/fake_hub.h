#pragma once

#include "core/model/model.h"
#include "tests/support/fake_server.h"
#include "tests/support/test_files.h"

#include <atomic>

namespace apn::test {

/// Serves the weights, or else colourBackbone(), on loopback as huggingface.co would, and points HF_ENDPOINT
/// at itself and HF_HOME at an empty folder.
class FakeHub
{
public:
    enum class Behaviour : std::uint8_t { Serve, NotFound, WrongBytes, TooManyBytes, Stall };

    explicit FakeHub(const std::string& name = "toys/colour-net", const Weights& weights = {});

    /// Its config.json and preprocessor_config.json, if it is to have them.
    QByteArray config;
    QByteArray preprocessor;
    /// Answers in the hub's place, where it gives a reply.
    std::function<std::optional<FakeReply>(const FakeRequest&)> mishap = [](const FakeRequest&) {
        return std::nullopt;
    };

    const HubFile& file() const { return m_file; }
    const QByteArray& bytes() const { return m_bytes; }
    /// For its model.safetensors, by that name.
    int requestCount() const { return m_requests; }
    QList<FakeRequest> requests() const { return m_server.requests(); }
    void setBehaviour(Behaviour behaviour) { m_behaviour = behaviour; }
    FakeReply answer(const FakeRequest& request);

private:
    Scratch m_home;
    QByteArray m_bytes;
    HubFile m_file;
    std::atomic<Behaviour> m_behaviour = Behaviour::Serve;
    std::atomic<int> m_requests = 0;
    FakeServer m_server;
};

} // namespace apn::test
