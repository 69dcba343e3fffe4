#include "core/files/file_io.h"
#include "core/model_files/backbone_source.h"
#include "core/model_files/hub_cache.h"
#include "tests/support/fake_hub.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_model.h"

#include <QDirListing>
#include <QProcess>
#include <QSslKey>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

using Mishap = std::optional<FakeReply>;

bool hasToken(const FakeRequest& request)
{
    return request.head.contains("hf_secret");
}

Job noting(QStringList& notices)
{
    return {.onNotice = [&](const std::string& notice) { notices.append(QString::fromStdString(notice)); }};
}

/// For 127.0.0.1, signed by itself, and kept as cert.pem.
QSslConfiguration newCertificate(const Scratch& scratch)
{
    QProcess openssl;
    openssl.setWorkingDirectory(scratch.path());
    openssl.startCommand(u"openssl req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key.pem -out cert.pem "
                         u"-subj /CN=toys -addext subjectAltName=IP:127.0.0.1"_s);
    openssl.waitForFinished();
    QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
    tls.setLocalCertificate(QSslCertificate(bytesOf(scratch.path(u"cert.pem"_s))));
    tls.setPrivateKey(QSslKey(bytesOf(scratch.path(u"key.pem"_s)), QSsl::Rsa));
    tls.setPeerVerifyMode(QSslSocket::VerifyNone);
    return tls;
}

} // namespace

class TestDownloads : public QObject
{
    Q_OBJECT

private slots:
    void waitsAsABusyHubAsksAndOtherwiseEverLonger()
    {
        FakeHub hub;
        QByteArrayList refusals{"429 Slow Down\nRetry-After: 0", "502 Bad Gateway",
                                "429 Slow Down\nRateLimit: \"resolvers\";r=0;t=1"};
        hub.mishap = [&](const FakeRequest&) {
            return refusals.isEmpty() ? Mishap() : FakeReply{.head = refusals.takeFirst(), .body = "busy"};
        };
        QStringList notices;
        QCOMPARE(obtainFromHub(hub.file(), noting(notices)), colourBackbone());
        QCOMPARE(notices.replaceInStrings(u"127.0.0.1 answered with status "_s, QString()),
                 QStringList({u"429. Trying again in 0 s."_s, u"502. Trying again in 2 s."_s,
                              u"429. Trying again in 1 s."_s}));
    }

    void givesUpOnAHubThatStaysBusy()
    {
        for (const auto& [seconds, requests] : {std::pair{0, 6}, {3600, 1}}) {
            FakeHub hub;
            const FakeReply busy{.head = "503 Busy\nRetry-After: " + QByteArray::number(seconds)};
            hub.mishap = [busy](const FakeRequest&) { return Mishap(busy); };
            VERIFY_CONTAINS(errorOf([&] { obtainFromHub(hub.file(), {}); }), u"status 503");
            QCOMPARE(hub.requests().size(), requests);
        }
    }

    void goesOnAfterADroppedConnection()
    {
        FakeHub hub;
        hub.mishap = [&](const FakeRequest& request) {
            return request.path() == "/storage" && request.start() == 0
                       ? FakeReply{.body = hub.bytes(), .cutAfter = 1000}
                       : Mishap();
        };
        QCOMPARE(obtainFromHub(hub.file(), {}), colourBackbone());
        QCOMPARE(hub.requests().back().start(), 1000);
    }

    void goesOnFromAnEarlierTryUnlessThatIsDamaged()
    {
        for (const bool damaged : {false, true}) {
            const FakeHub hub;
            const QString part = cachePath(hub.file()) + u".incomplete";
            makeLockPath(hub.file());
            writeFile(part, damaged ? QByteArray(700, 'x') : hub.bytes().first(700));
            QCOMPARE(obtainFromHub(hub.file(), {}), colourBackbone());
            QCOMPARE(hub.requests().back().start(), damaged ? 0 : 700);
            QVERIFY(!QFile::exists(part));
        }
    }

    void followsAPrivateRepositoryThatWasRenamed()
    {
        FakeHub hub;
        hub.mishap = [](const FakeRequest& request) -> Mishap {
            if (request.path().startsWith("/toys/") && !hasToken(request)) {
                return FakeReply{.head = "401 Unauthorized"};
            }
            return request.path().startsWith("/toys/old/")
                       ? FakeReply{.head =
                                       "307 Moved\nLocation: " + request.path().replace("old", "colour-net")}
                       : Mishap();
        };
        VERIFY_CONTAINS(errorOf([] { obtainWeights(u"toys/old"_s, {}); }), u"needs HF_TOKEN");
        writeFile(storedTokenPath(), "hf_secret\r\n");
        QCOMPARE(obtainWeights(u"toys/old"_s, {}).tensors, colourBackbone());
        QCOMPARE(hub.requests().back().path(), "/storage");
        QVERIFY(!hasToken(hub.requests().back()));
    }

    void theTokenGoesToTheHubAlone()
    {
        FakeHub hub;
        const FakeServer mirror([&](const FakeRequest& request) { return hub.answer(request); });
        hub.mishap = [&](const FakeRequest& request) {
            return FakeReply{.head = "302 Found\nLocation: " + mirror.address() + request.path()};
        };
        writeFile(storedTokenPath(), "hf_stored");
        qputenv("HF_TOKEN", "hf_secret");
        QStringList notices;
        QCOMPARE(obtainWeights(u"toys/colour-net"_s, noting(notices)).tensors, colourBackbone());
        QVERIFY(hub.requests().size() == 2 && std::ranges::all_of(hub.requests(), hasToken));
        QVERIFY(mirror.requests().size() == 3 && std::ranges::none_of(mirror.requests(), hasToken));
        QVERIFY(
            !(notices.join(u' ') + errorOf([] { obtainWeights(u"toys/other"_s, {}); })).contains(u"secret"));
        for (const auto& file :
             QDirListing(qEnvironmentVariable("HF_HOME"), QDirListing::IteratorFlag::Recursive)) {
            QVERIFY(!file.isFile() || !bytesOf(file.filePath()).contains("hf_secret"));
        }
    }

    void anExpiredTokenDoesNotBarAPublicModel()
    {
        FakeHub hub;
        hub.mishap = [](const FakeRequest& request) {
            return hasToken(request) ? FakeReply{.head = "401 Unauthorized"} : Mishap();
        };
        qputenv("HF_TOKEN", "hf_secret");
        QCOMPARE(obtainWeights(u"toys/colour-net"_s, {}).tensors, colourBackbone());
    }

    void followsTheVariablesForProxiesAndCertificates()
    {
        FakeHub hub;
        const Scratch scratch;
        const FakeServer secure([&](const FakeRequest& request) { return hub.answer(request); },
                                newCertificate(scratch));
        const FakeServer proxy([](const FakeRequest&) { return FakeReply{.head = "407 Who Is It"}; });
        const auto fault = [&] { return errorOf([&] { obtainFromHub(hub.file(), {}); }); };
        for (const char* variable : {"no_proxy", "NO_PROXY", "https_proxy", "SSL_CERT_FILE"}) {
            qunsetenv(variable);
        }
        qputenv("HF_ENDPOINT", secure.address());
        qputenv("HTTPS_PROXY", proxy.address());
        VERIFY_CONTAINS(fault(), u"the proxy answered with status 407");
        QCOMPARE(proxy.requests().back().method(), "CONNECT");
        qputenv("NO_PROXY", "example.org, 127.0.0.0/8");
        VERIFY_CONTAINS(fault(), u"SSL_CERT_FILE");
        qputenv("SSL_CERT_FILE", scratch.path(u"cert.pem"_s).toUtf8());
        QCOMPARE(fault(), QString());
        QCOMPARE(proxy.requests().size(), 1);
    }
};

APN_TEST(TestDownloads, QCoreApplication)
#include "test_downloads.moc"
