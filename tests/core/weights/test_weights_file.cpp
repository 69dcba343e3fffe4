#include "core/files/file_io.h"
#include "core/model_files/backbone_source.h"
#include "core/model_files/model_file.h"
#include "core/weights/weights_file.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_model.h"

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// PyTorch wrote these: see write_test_files() in tests/checks/against_pytorch_import.py.
QString saved(const QString& name)
{
    return u"core/weights/checkpoints/" + name;
}

QByteArray savedBytes(const QString& name)
{
    return bytesOf(saved(name));
}

/// The older format around a pickle's opcodes, with a storage "0" of one float if they describe it.
QByteArray olderFormat(const QByteArray& opcodes)
{
    const QByteArray storage = opcodes.contains("storage")
                                   ? "]U\0010a."_ba + QByteArray::fromHex("0100000000000000 0000803f")
                                   : "]."_ba;
    return QByteArray::fromHex("80028a0a6cfc9c46f9206aa850192e") + "N.N." + opcodes + '.' + storage;
}

/// A dictionary with one tensor on that storage, from the opcodes of its offset, shape and strides.
QByteArray oneTensor(const QByteArray& layout, const QByteArray& type = "Float")
{
    return olderFormat("}U\1tctorch._utils\n_rebuild_tensor_v2\n((U\7storagectorch\n" + type +
                       "Storage\nU\0010U\3cpuK\1tQ" + layout + "tRs");
}

} // namespace

class TestWeightsFile : public QObject
{
    Q_OBJECT

private slots:
    void readsWhatPyTorchSaves_data()
    {
        QTest::addColumn<bool>("hasObjects");
        for (const char* name :
             {"zip.pth", "older.pth", "nested-zip.pth", "nested-older.pth", "plain.safetensors"}) {
            QTest::newRow(name) << QByteArray(name).startsWith("nested");
        }
    }

    void readsWhatPyTorchSaves()
    {
        const Array pair{.shape = {2}, .values = {1, -2.5}};
        const Weights expected{{"plain", {.shape = {3, 4}, .values = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}}},
                               {"view", {.shape = {2, 2}, .values = {5, 9, 7, 11}}},
                               {"repeated", {.shape = {2, 2}, .values = {8, 9, 8, 9}}},
                               {"half", pair},
                               {"brain", pair},
                               {"double", pair},
                               {"count", {.values = {7}}}};
        QString notices;
        const QString path = saved(QString::fromUtf8(QTest::currentDataTag()));
        QCOMPARE(readWeights(path, noting(notices)), expected);
        QTEST(notices.contains(u"argparse.Namespace"), "hasObjects");
        QCOMPARE(obtainWeights(path, {}).tensors, expected);
    }

    void refusesEveryTruncation()
    {
        for (const QString& name : {u"zip.pth"_s, u"older.pth"_s, u"plain.safetensors"_s}) {
            for (QByteArray bytes = savedBytes(name).chopped(1); !bytes.isEmpty(); bytes.chop(1)) {
                QVERIFY_THROWS_EXCEPTION(Error, parseWeights(bytes));
            }
        }
    }

    void runsNothing()
    {
        const Scratch scratch;
        const QByteArray command = "touch " + scratch.path(u"ran"_s).toUtf8();
        const QByteArray call =
            "cposix\nsystem\nU"_ba + static_cast<char>(command.size()) + command + "\x85R";
        VERIFY_CONTAINS(errorOf([&] { parseWeights(olderFormat(call)); }), u"a Python object (posix.system)");
        VERIFY_CONTAINS(errorOf([&] { parseWeights(olderFormat("}U\1x" + call + 's')); }),
                        u"the entry x is a Python object");
        QVERIFY(!QFile::exists(scratch.path(u"ran"_s)));
    }

    void namesTheCause_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        QTest::newRow("empty") << QByteArray() << "the file is empty";
        QTest::newRow("web page") << "\n<!DOCTYPE html><html>"_ba << "a web page";
        QTest::newRow("cut zip") << savedBytes(u"zip.pth"_s).left(1000) << "ends early";
        QTest::newRow("other zip") << savedBytes(u"zip.pth"_s).replace("data.pkl", "note.txt")
                                   << "not a PyTorch checkpoint";
        QTest::newRow("lost storage")
            << savedBytes(u"zip.pth"_s).replace("data/1", "data/9") << "tensor half are missing";
        QTest::newRow("module") << savedBytes(u"whole-module.pth"_s) << "torch.save(model.state_dict()";
        QTest::newRow("no tensors") << olderFormat("}") << "holds no tensors";
        QTest::newRow("in itself") << olderFormat("}q\1U\5modelh\1s") << "nested more than";
        QTest::newRow("deep marks") << olderFormat(QByteArray(100'000, '(')) << "nested more than";
        QTest::newRow("deep tuples") << olderFormat('N' + QByteArray(100'000, '\x85')) << "nested more than";
        QTest::newRow("long") << olderFormat(QByteArray(2'000'000, 'N')) << "longer than the limit";
        QTest::newRow("huge memo") << olderFormat("Nr\xff\xff\xff\x7f") << "malformed";
        QTest::newRow("outside") << oneTensor("K\0K\2\x85K\1\x85"_ba) << "tensor t does not match";
        QTest::newRow("offset") << oneTensor("K\1K\1\x85K\1\x85") << "tensor t does not match";
        QTest::newRow("backwards") << oneTensor("K\0K\2\x85J\xff\xff\xff\xff\x85"_ba)
                                   << "tensor t does not match";
        QTest::newRow("expanded") << oneTensor("K\0J\xff\xff\xff\x7f\x85K\0\x85"_ba)
                                  << "more values than the limit";
        QTest::newRow("type") << oneTensor("K\0))"_ba, "Int") << "tensor t has the type IntStorage";
    }

    void namesTheCause()
    {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QString, cause);
        const Scratch scratch;
        const QString message = errorOf([&] { readWeights(scratch.write(u"bad.pth"_s, bytes)); });
        VERIFY_CONTAINS(message, u"bad.pth: ");
        VERIFY_CONTAINS(message, cause);
    }

    void tellsCheckpointsFromModels()
    {
        const Scratch scratch;
        writeModel(scratch.path(u"model.safetensors"_s), toyModel());
        QVERIFY(!isCheckpointPath(scratch.path(u"model.safetensors"_s)));
        QVERIFY(!isCheckpointPath(scratch.path(u"absent.pth"_s)));
        QVERIFY(!isCheckpointPath(scratch.write(u"photo.jpg"_s, "x")));
        QVERIFY(isCheckpointPath(scratch.write(u"damaged.PT"_s, "x")));
        QVERIFY(isCheckpointPath(saved(u"plain.safetensors"_s)));
        VERIFY_CONTAINS(errorOf([] { readModel(saved(u"zip.pth"_s)); }), u"apnscope import");
    }
};

APN_TEST(TestWeightsFile, QCoreApplication)
#include "test_weights_file.moc"
