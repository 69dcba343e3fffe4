#include "core/files/file_io.h"
#include "core/model_files/backbone_choice.h"
#include "core/model_files/backbone_source.h"
#include "core/model_files/hub_cache.h"
#include "tests/support/fake_hub.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_model.h"

#include <QFileInfo>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

class TestBackboneSource : public QObject
{
    Q_OBJECT

private slots:
    void downloadsOnceWithProgress()
    {
        const FakeHub hub;
        Progress last;
        const Job job{.onProgress = [&](const Progress& progress) { last = progress; }};
        QCOMPARE(obtainBackbone(hub.file(), job), colourBackbone());
        QCOMPARE(last.done, hub.file().bytes);
        QCOMPARE(obtainBackbone(hub.file(), job), colourBackbone());
        QCOMPARE(hub.requestCount(), 1);
        // Where huggingface_hub looks for it.
        const QString snapshot = u"%1/hub/models--toys--colour-net/snapshots/%2/model.safetensors"_s.arg(
            qEnvironmentVariable("HF_HOME"), QString::fromStdString(hub.file().revision));
        QCOMPARE(readFile(snapshot, hub.file().bytes), hub.bytes());
    }

    void replacesADamagedCopy()
    {
        const FakeHub hub;
        obtainBackbone(hub.file(), {});
        writeFile(cachePath(hub.file()), hub.bytes().chopped(1) + 'x');
        QCOMPARE(obtainBackbone(hub.file(), {}), colourBackbone());
        QCOMPARE(hub.requestCount(), 2);
    }

    void keepsNothingOfAFailedDownload()
    {
        using enum FakeHub::Behaviour;
        for (const auto& [behaviour, cause] : {std::pair{NotFound, u"status 404"_s},
                                               {WrongBytes, u"SHA-256"_s},
                                               {TooManyBytes, u"SHA-256"_s}}) {
            FakeHub hub;
            hub.setBehaviour(behaviour);
            const QString message = errorOf([&] { obtainBackbone(hub.file(), {}); });
            VERIFY_CONTAINS(message, cause);
            VERIFY_CONTAINS(message, u"/toys/colour-net/resolve/aaaa");
            QVERIFY(!QFile::exists(cachePath(hub.file())));
            QCOMPARE(QFileInfo(cachePath(hub.file()) + u".incomplete").size(), 0);
        }
    }

    void stopsAStalledDownload()
    {
        FakeHub hub;
        hub.setBehaviour(FakeHub::Behaviour::Stall);
        std::stop_source stop;
        const Job job{.stop = stop.get_token(), .onProgress = [&](const Progress& progress) {
                          if (progress.done > 0) {
                              stop.request_stop();
                          }
                      }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, obtainBackbone(hub.file(), job));
    }

    void offlineTakesOnlyTheRightFile()
    {
        const FakeHub hub;
        const Scratch scratch;
        qputenv("HF_HUB_OFFLINE", "1");
        QVERIFY_THROWS_EXCEPTION(BackboneUnavailable, obtainBackbone(hub.file(), {}));
        VERIFY_CONTAINS(
            errorOf([&] { adoptBackbone(hub.file(), scratch.write(u"wrong"_s, hub.bytes() + ' ')); }),
            u"wrong: this is not the model.safetensors of toys/colour-net");
        adoptBackbone(hub.file(), scratch.write(u"right"_s, hub.bytes()));
        QCOMPARE(obtainBackbone(hub.file(), {}), colourBackbone());
        QCOMPARE(obtainWeights(u"toys/colour-net"_s, {}).hubFile, hub.file());
        QCOMPARE(hub.requestCount(), 0);
    }

    void choosesByNameOrByFile()
    {
        const FakeHub hub;
        const Scratch scratch;
        QCOMPARE(chooseBackbone(u"toys/colour-net"_s, {}, {}).hubFile, hub.file());
        const BackboneChoice local = chooseBackbone(scratch.write(u"net"_s, hub.bytes()), {}, {});
        QVERIFY(!local.hubFile);
        QCOMPARE(local.weights, colourBackbone());
        VERIFY_CONTAINS(errorOf([] { chooseBackbone(u"toys/other"_s, {}, {}); }), u"status 404");
        VERIFY_CONTAINS(errorOf([] { chooseBackbone(u"weights/net.safetensors"_s, {}, {}); }),
                        u"no such file");
    }
};

APN_TEST(TestBackboneSource, QCoreApplication)
#include "test_backbone_source.moc"
