#pragma once

#include "core/model/model.h"
#include "tests/support/test_files.h"

#include <QTcpServer>

namespace apn::test {

/// Serves the weights, or else colourBackbone(), on loopback as huggingface.co would, and points HF_ENDPOINT
/// at itself and HF_HOME at an empty folder. It answers while this thread's event loop runs, which a blocking
/// download does for it.
class FakeHub
{
public:
    enum class Behaviour : std::uint8_t { Serve, NotFound, WrongBytes, TooManyBytes, CutOff, Stall };

    explicit FakeHub(const std::string& name = "toys/colour-net", const Weights& weights = {});

    /// Its config.json, if it is to have one.
    QByteArray config;

    const HubFile& file() const { return m_file; }
    const QByteArray& bytes() const { return m_bytes; }
    int requestCount() const { return m_requests; }
    void setBehaviour(Behaviour behaviour) { m_behaviour = behaviour; }

private:
    void answer(QTcpSocket& socket);

    Scratch m_home;
    QTcpServer m_server;
    QByteArray m_bytes;
    HubFile m_file;
    Behaviour m_behaviour = Behaviour::Serve;
    int m_requests = 0;
};

} // namespace apn::test
