#include "core/files/file_io.h"
#include "core/model_files/model_file.h"
#include "core/weights/safetensors.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_model.h"

#include <QtEndian>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

QByteArray safetensorsOf(const QByteArray& header, const QByteArray& hexData)
{
    QByteArray length(8, '\0');
    qToLittleEndian<quint64>(header.size(), length.data());
    return length + header + QByteArray::fromHex(hexData);
}

QByteArray oneTensor(const QByteArray& type, const QByteArray& shape, const QByteArray& offsets,
                     const QByteArray& hexData)
{
    return safetensorsOf(R"({"t":{"dtype":")" + type + R"(","shape":)" + shape + R"(,"data_offsets":)" +
                             offsets + "}}",
                         hexData);
}

} // namespace

class TestModelFile : public QObject
{
    Q_OBJECT

private slots:
    void aModelComesBackWhole()
    {
        const Scratch scratch;
        const QString path = scratch.path(u"toy.safetensors"_s);
        Model model = toyModel();
        writeModel(path, model);
        QCOMPARE(readModel(path), model);

        model.calibration.reset();
        model.embeddedBackbone.clear();
        model.hubBackbone = {
            .name = "a/b", .revision = std::string(40, '1'), .sha256 = std::string(64, '2'), .bytes = 5};
        model.heads.pooling = Pooling::Average;
        writeModel(path, model);
        QCOMPARE(readModel(path), model);
    }

    void aModelIsSavedOnlyIfItOpensAgain()
    {
        const Scratch scratch;
        const QString path = scratch.path(u"toy.safetensors"_s);
        constexpr std::size_t classes = 100'000;
        Model model = toyModel();
        model.classes = {.names = std::vector<std::string>(classes, "a class"),
                         .attributes = Matrix::zeros(ToyAttributeCount, classes),
                         .seen = std::vector<bool>(classes),
                         .traits = Traits(classes, {Red, Green, Blue})};
        writeModel(path, model);
        model.name = std::string(std::size_t{32} << 20, 'x');
        VERIFY_CONTAINS(errorOf([&] { writeModel(path, model); }), u"could not be opened again");
        QVERIFY(readModel(path).classes == model.classes);
    }

    void readsTheOtherNumberTypes()
    {
        const auto valuesOf = [](const QByteArray& bytes) {
            return parseSafetensors(bytes).tensors.at("t").values;
        };
        QCOMPARE(valuesOf(oneTensor("F16", "[2]", "[0,4]", "003c 00c1")), (std::vector{1.0F, -2.5F}));
        QCOMPARE(valuesOf(oneTensor("BF16", "[2]", "[0,4]", "803f 20c0")), (std::vector{1.0F, -2.5F}));
        QCOMPARE(valuesOf(oneTensor("F64", "[1]", "[0,8]", "00000000000004c0")), (std::vector{-2.5F}));
        QCOMPARE(valuesOf(oneTensor("I64", "[]", "[0,8]", "0700000000000000")), (std::vector{7.0F}));
    }

    void refusesMalformedSafetensors_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        QTest::newRow("empty") << QByteArray() << "not a safetensors file";
        QTest::newRow("zip") << "PK\3\4 and so on"_ba << "not a safetensors file";
        QTest::newRow("short header")
            << safetensorsOf("{       }", "").chopped(2) << "ends inside its header";
        QTest::newRow("not JSON") << safetensorsOf("{oops", "") << "header is malformed";
        QTest::newRow("deep") << safetensorsOf("{\"t\":" + QByteArray(1'000'000, '['), "")
                              << "nested too deeply";
        QTest::newRow("wide") << safetensorsOf("{\"t\":[" + "{},"_ba.repeated(1'000'000) + "0]}", "")
                              << "too many entries";
        QTest::newRow("fraction") << oneTensor("F32", "[1e30]", "[0,4]", "00000000") << "header is malformed";
        QTest::newRow("short data") << oneTensor("F32", "[2]", "[0,8]", "00000000")
                                    << "lies outside the file";
        QTest::newRow("negative") << oneTensor("F32", "[1]", "[-4,0]", "00000000") << "lies outside the file";
        QTest::newRow("wrong shape") << oneTensor("F32", "[3]", "[0,4]", "00000000")
                                     << "does not match its shape";
        QTest::newRow("overflow") << oneTensor("F32", "[4294967296,4294967296]", "[0,0]", "")
                                  << "does not match";
        QTest::newRow("type") << oneTensor("F8_E4M3", "[1]", "[0,1]", "00") << "has the type F8_E4M3";
        QTest::newRow("a backbone") << serializeSafetensors({.tensors = colourBackbone()})
                                    << "not an APN Scope model";
    }

    void refusesMalformedSafetensors()
    {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QString, cause);
        const Scratch scratch;
        const QString message = errorOf([&] { readModel(scratch.write(u"bad.safetensors"_s, bytes)); });
        VERIFY_CONTAINS(message, u"bad.safetensors: ");
        VERIFY_CONTAINS(message, cause);
    }

    void refusesAnInconsistentModel()
    {
        const Scratch scratch;
        const auto errorAfter = [&](void (*spoil)(Model&)) {
            Model model = toyModel();
            spoil(model);
            writeModel(scratch.path(u"m"_s), model);
            return errorOf([&] { readModel(scratch.path(u"m"_s)); });
        };
        VERIFY_CONTAINS(errorAfter([](Model& model) { model.attributeNames.pop_back(); }),
                        u"one row per attribute");
        VERIFY_CONTAINS(errorAfter([](Model& model) { model.classes.seen.pop_back(); }),
                        u"lists of classes differ");
        VERIFY_CONTAINS(errorAfter([](Model& model) { model.heads.prototypes.values[3] = NAN; }),
                        u"not finite");
        VERIFY_CONTAINS(errorAfter([](Model& model) { model.preprocessing.cropSide = 300; }),
                        u"preprocessing");
        VERIFY_CONTAINS(errorAfter([](Model& model) { model.embeddedBackbone.clear(); }),
                        u"exactly one backbone");
        VERIFY_CONTAINS(errorAfter([](Model& model) {
                            model.hubBackbone = {.name = "a/b",
                                                 .revision = std::string(40, '1'),
                                                 .sha256 = "../x",
                                                 .bytes = 5};
                        }),
                        u"hash or size is malformed");
    }

    void refusesANewerFormat()
    {
        const Scratch scratch;
        const QString path = scratch.path(u"m"_s);
        writeModel(path, toyModel());
        writeFile(path,
                  readFile(path, maxWeightsBytes).replace(R"(format_version\":4)", R"(format_version\":9)"));
        VERIFY_CONTAINS(errorOf([&] { readModel(path); }),
                        u"format version 9, which is newer than this program");
    }
};

APN_TEST(TestModelFile, QCoreApplication)
#include "test_model_file.moc"
