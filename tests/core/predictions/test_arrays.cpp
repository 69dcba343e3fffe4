// NumPy's files, and files of labels.

#include "tests/core/predictions/classifier.h"
#include "tests/support/test_main.h"

#include <QFloat16>
#include <QProcess>

#include <bit>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

using Rows = std::vector<std::vector<double>>;

QByteArray npyFile(const QByteArray& type, const QByteArray& shape, const QByteArray& items,
                   bool fortran = false)
{
    const QByteArray header = "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") +
                              ", 'shape': (" + shape + "), }\n";
    return "\x93NUMPY\1\0"_ba + static_cast<char>(header.size()) + '\0' + header + items;
}

QByteArray itemOf(double value, const QByteArray& type)
{
    const auto bytes = [](auto number) {
        return QByteArray(std::bit_cast<std::array<char, sizeof number>>(number).data(), sizeof number);
    };
    const std::map<QByteArray, QByteArray> reals{{"f8", bytes(value)},
                                                 {"f4", bytes(static_cast<float>(value))},
                                                 {"f2", bytes(qfloat16(static_cast<float>(value)))}};
    QByteArray item =
        type[1] == 'f' ? reals.at(type.sliced(1)) : bytes(static_cast<qint64>(value)).first(type[2] - '0');
    if (type[0] == '>') {
        std::ranges::reverse(item);
    }
    return item;
}

QByteArray npyOf(const Rows& rows, const QByteArray& type = "<f8", bool fortran = false)
{
    const std::size_t width = rows.front().size();
    QByteArray items;
    for (std::size_t place = 0; place < rows.size() * width; ++place) {
        items += itemOf(fortran ? rows[place % rows.size()][place / rows.size()]
                                : rows[place / width][place % width],
                        type);
    }
    return npyFile(type,
                   QByteArray::number(rows.size()) + ", " + (width > 1 ? QByteArray::number(width) : ""),
                   items, fortran);
}

QByteArray npyOf(const std::vector<int>& labels, const QByteArray& type = "<i8")
{
    Rows rows;
    std::ranges::transform(labels, std::back_inserter(rows), [](double label) { return std::vector{label}; });
    return npyOf(rows, type);
}

QByteArray npyOfText(const QStringList& words)
{
    QByteArray items;
    for (const QString& word : words) {
        items += QByteArray(QStringEncoder(QStringEncoder::Utf32LE)(word)).leftJustified(32, '\0');
    }
    return npyFile("<U8", QByteArray::number(words.size()) + ",", items);
}

QString writeNpz(const Scratch& scratch, const std::map<QString, QByteArray>& arrays,
                 const QString& compression = u"deflate"_s)
{
    const Scratch members;
    QStringList arguments{u"-cf"_s,          scratch.path(u"arrays.npz"_s),
                          u"--format=zip"_s, u"--options=zip:compression=" + compression,
                          u"-C"_s,           members.path()};
    for (const auto& [name, bytes] : arrays) {
        members.write(arguments.emplace_back(name + u".npy"), bytes);
    }
    QProcess::execute(u"bsdtar"_s, arguments);
    return arguments[1];
}

Rows oneHotOf(const Outputs& outputs)
{
    Rows rows;
    for (const int label : outputs.labels) {
        rows.emplace_back(12)[label] = 1;
    }
    return rows;
}

QByteArray linesOf(const Outputs& outputs, const QString& header, const QString& line)
{
    QString text = header;
    for (int row = 0; const int label : outputs.labels) {
        text += QString(line)
                    .replace(u"ROW"_s, QString::number(row++))
                    .replace(u"LABEL"_s, QString::number(label))
                    .replace(u"REAL"_s, QString::number(label, 'e', 18)) +
                u'\n';
    }
    return text.toUtf8();
}

} // namespace

class TestArrays : public QObject
{
    Q_OBJECT

private slots:
    void eachFormOfThePairGivesTheSameRows_data()
    {
        QTest::addColumn<QByteArray>("scores");
        QTest::addColumn<QByteArray>("labels");
        QTest::addColumn<double>("tolerance");
        const Outputs outputs;
        const QByteArray scores = npyOf(outputs.probabilities);
        const QByteArray labels = npyOf(outputs.labels);
        QTest::newRow("float64") << scores << labels << 0.0;
        QTest::newRow("float32") << npyOf(outputs.probabilities, "<f4") << npyOf(outputs.labels, "<u2")
                                 << 1e-7;
        QTest::newRow("float16") << npyOf(outputs.probabilities, "<f2") << npyOf(outputs.labels, "|i1")
                                 << 1e-3;
        QTest::newRow("big-endian") << npyOf(outputs.probabilities, ">f8") << npyOf(outputs.labels, ">i4")
                                    << 0.0;
        QTest::newRow("Fortran") << npyOf(outputs.probabilities, "<f8", true) << npyOf(outputs.labels, "<f4")
                                 << 0.0;
        QTest::newRow("logits") << npyOf(outputs.logits) << labels << 1e-12;
        QTest::newRow("batches of one")
            << QByteArray(scores).replace("(60, 12), }", "(60,1,12),}") << labels << 0.0;
        QTest::newRow("one-hot") << scores << npyOf(oneHotOf(outputs), "|b1") << 0.0;
        QTest::newRow("lines") << scores << linesOf(outputs, {}, u"LABEL"_s) << 0.0;
        QTest::newRow("savetxt") << scores << linesOf(outputs, {}, u"REAL"_s) << 0.0;
        QTest::newRow("a header") << scores << linesOf(outputs, u"Label\n"_s, u"LABEL"_s) << 0.0;
        QTest::newRow("a pandas Series") << scores << linesOf(outputs, u",0\n"_s, u"ROW,LABEL"_s) << 0.0;
        QTest::newRow("a table") << scores << linesOf(outputs, u"path;target;x\n"_s, u"ROW.jpg;LABEL;1"_s)
                                 << 0.0;
    }

    void eachFormOfThePairGivesTheSameRows()
    {
        QFETCH(const QByteArray, scores);
        QFETCH(const QByteArray, labels);
        QFETCH(const double, tolerance);
        const Scratch scratch;
        const Predictions table = readPredictionTable(scratch.write(u"p.npy"_s, scores),
                                                      {.labels = scratch.write(u"labels"_s, labels)});
        Outputs().verifyReadAs(table.sets.front(), tolerance);
    }

    void theNamesInAnNpzSayWhatEachArrayIs()
    {
        const Outputs outputs;
        const Scratch scratch;
        const auto verify = [&](const std::map<QString, QByteArray>& arrays, const QString& map = {}) {
            for (const QString& compression : {u"store"_s, u"deflate"_s}) {
                outputs.verifyReadAs(
                    readPredictionTable(writeNpz(scratch, arrays, compression), {.columns = map})
                        .sets.front());
            }
        };
        const QByteArray scores = npyOf(outputs.probabilities);
        const QByteArray labels = npyOf(outputs.labels);
        verify({{u"probs"_s, scores}, {u"labels"_s, labels}});
        verify({{u"y_pred"_s, scores}, {u"y_true"_s, npyOf(oneHotOf(outputs))}});
        verify({{u"logits"_s, npyOf(outputs.logits)},
                {u"targets"_s, labels},
                {u"features"_s, npyOf(Outputs(60, 20).logits)},
                {u"epoch"_s, npyFile("|O", "", "pickled")},
                {u"losses"_s, npyOf(std::vector{1, 2, 3})}});
        verify({{u"test_logits"_s, npyOf(outputs.logits)},
                {u"test_labels"_s, labels},
                {u"val_logits"_s, npyOf(Outputs(70).logits)}},
               u"classes=test_logits,true_label=test_labels"_s);

        const QStringList names = u"Möwe 猫 c d e f g h i j crane crane"_s.split(u' ');
        const QString named = writeNpz(
            scratch, {{u"probs"_s, scores}, {u"labels"_s, labels}, {u"classes"_s, npyOfText(names)}});
        outputs.verifyReadAs(readPredictionTable(named).sets.front());
        QCOMPARE(readPredictionTable(named).sets.front().vocabulary.classes.at(1), "猫");

        const QString unnamed = writeNpz(scratch, {{u"arr_0"_s, scores}, {u"arr_1"_s, labels}});
        VERIFY_CONTAINS(faultOf([&] { return readPredictionTable(unnamed); }), u"--map true_label=arr_1");
        verify({{u"arr_0"_s, scores}, {u"arr_1"_s, labels}}, u"true_label=arr_1"_s);
        const QString uneven =
            writeNpz(scratch, {{u"probs"_s, scores}, {u"labels"_s, npyOf(Outputs(59).labels)}});
        VERIFY_CONTAINS(faultOf([&] { return readPredictionTable(uneven); }),
                        u"labels has 59 rows, and another has 60");
    }

    void namesTheCause_data()
    {
        QTest::addColumn<QByteArray>("scores");
        QTest::addColumn<QByteArray>("labels");
        QTest::addColumn<QString>("cause");
        const QByteArray scores = npyOf(Rows{{0.9, 0.1}, {0.2, 0.8}});
        const QByteArray labels = npyOf(std::vector{0, 1});
        QTest::newRow("objects") << scores << npyFile("|O", "2,", "\x80\4") << "holds Python objects";
        QTest::newRow("complex") << npyFile("<c8", "1,", "12345678") << labels << "another type";
        QTest::newRow("cut short") << scores.chopped(1) << labels << "fewer values than its shape says";
        QTest::newRow("saved twice") << scores + scores << labels << "numpy.save is called twice";
        QTest::newRow("a huge shape")
            << npyFile("<f8", "4611686018427387904, 4", "") << labels << "fewer values";
        QTest::newRow("wide") << npyFile("<f8", "0, 999999999", "") << labels << "past the limit";
        QTest::newRow("three axes") << npyFile("|u1", "2, 2, 2", "12345678") << labels << "one or two axes";
        QTest::newRow("no array") << "0.9,0.1\n0.2,0.8\n"_ba << labels << "not in NumPy's format";
        QTest::newRow("NaN") << npyOf(Rows{{0.9, 0.1}, {std::nan(""), 1}}) << labels
                             << "row 1, counting from 0";
        QTest::newRow("too few labels") << scores << npyOf(std::vector{0}) << "it has 1 labels";
        QTest::newRow("names") << scores << npyOfText({u"cat"_s, u"dog"_s}) << "--class-names";
        QTest::newRow("swapped") << scores << scores << "not one-hot";
    }

    void namesTheCause()
    {
        QFETCH(const QByteArray, scores);
        QFETCH(const QByteArray, labels);
        QFETCH(const QString, cause);
        const Scratch scratch;
        const ColumnMapping mapping{.labels = scratch.write(u"labels.npy"_s, labels)};
        VERIFY_CONTAINS(
            faultOf([&] { return readPredictionTable(scratch.write(u"p.npy"_s, scores), mapping); }), cause);
    }

    void labelsGoByTheImagesNamesWhereBothHaveThem()
    {
        const Scratch scratch;
        const ColumnMapping mapping{.labels =
                                        scratch.write(u"l.csv"_s, "image,label\nb,dog\nextra,dog\na,cat\n")};
        const QString timm = u"filename,label,prob\nval/a.jpg,cat,0.9\nval/b.jpg,cat,0.8\n"_s;
        const std::vector<ScoredImage> rows = *readText(timm, mapping).sets.front().chunks.front();
        QCOMPARE(std::pair(rows[0].correctness, rows[1].correctness),
                 std::pair(Correctness::Right, Correctness::Wrong));
        VERIFY_CONTAINS(faultOf([&] { return readText(timm + u"c.jpg,cat,0.7", mapping); }),
                        u"has no row for c.jpg");
    }

    void oneOptionServesAllFilesOrEachHasItsOwn()
    {
        const std::vector<ColumnMapping> shared =
            mappingsFrom({.labels = {u"l"_s}, .values = {u"logits"_s}}, 2, 1);
        QCOMPARE(shared[1], (ColumnMapping{.labels = u"l"_s, .values = u"logits"_s}));
        QCOMPARE(shared[2], ColumnMapping{.values = u"logits"_s});
        QCOMPARE(optionsFor(shared, 2), (MappingOptions{.labels = {u"l"_s}, .values = {u"logits"_s}}));
        const std::vector<ColumnMapping> own{{.columns = u"confidence=a"_s}, {.labels = u"l"_s}};
        QCOMPARE(mappingsFrom(optionsFor(own, 1), 1, 1), own);
        VERIFY_CONTAINS(errorOf([] { mappingsFrom({.values = {u"a"_s, u"b"_s}}, 1, 2); }),
                        u"--values is given 2 times");
    }
};

APN_TEST(TestArrays, QCoreApplication)
#include "test_arrays.moc"
