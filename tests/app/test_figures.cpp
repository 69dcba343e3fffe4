#include "core/files/csv.h"
#include "core/files/file_io.h"
#include "core/model_files/model_file.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QApplication>
#include <QImage>
#include <QProcess>
#include <QRawFont>
#include <QRegularExpression>
#include <QXmlStreamReader>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

constexpr QStringView awkward = u"=a_b & 50% #1 <i>\"c\"";

/// What one of poppler's tools prints. They are on the PATH under ./dev test.
QString poppler(const QString& tool, const QStringList& arguments)
{
    QProcess process;
    process.start(tool, arguments);
    if (!process.waitForFinished() || process.exitCode() != 0 || !process.readAllStandardError().isEmpty()) {
        throw std::runtime_error(tool.toStdString() + " is missing, or found fault with the file");
    }
    return QString::fromUtf8(process.readAllStandardOutput());
}

QSizeF pageSize(const QString& pdf)
{
    const QRegularExpressionMatch size =
        QRegularExpression(uR"(Page size: +([\d.]+) x ([\d.]+))"_s).match(poppler(u"pdfinfo"_s, {pdf}));
    return {size.captured(1).toDouble(), size.captured(2).toDouble()};
}

/// The first word that leaves the page or covers another; empty if there is none.
QString layoutFault(const QString& pdf)
{
    const QRegularExpression word(
        uR"re(<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<)re"_s);
    const QRectF page({}, pageSize(pdf));
    QList<QRectF> boxes;
    for (const QRegularExpressionMatch& match :
         word.globalMatch(poppler(u"pdftotext"_s, {u"-bbox"_s, pdf, u"-"_s}))) {
        const QRectF whole(QPointF(match.captured(1).toDouble(), match.captured(2).toDouble()),
                           QPointF(match.captured(3).toDouble(), match.captured(4).toDouble()));
        const QRectF box = whole.marginsRemoved(QMarginsF() + 0.15); // lines touch
        if (!page.contains(box) ||
            std::ranges::any_of(boxes, [&](const QRectF& other) { return other.intersects(box); })) {
            return match.captured(0);
        }
        boxes.append(box);
    }
    return boxes.size() < 10 ? u"too little text"_s : QString();
}

QString wordsOf(const QString& pdf)
{
    return poppler(u"pdftotext"_s, {u"-raw"_s, pdf, u"-"_s}).simplified();
}

/// The text of a well-formed document.
QString xmlText(const QByteArray& document)
{
    QXmlStreamReader reader(document);
    reader.readNextStartElement();
    const QString text = reader.readElementText(QXmlStreamReader::IncludeChildElements).simplified();
    return reader.hasError() ? reader.errorString() : text;
}

} // namespace

class TestFigures : public QObject
{
    Q_OBJECT

    /// `line` is split at its spaces, and a word that starts with @ is a path in the scratch folder.
    ProgramResult run(const QString& line, const QStringList& more = {}) const
    {
        QStringList words = line.split(u' ');
        for (QString& word : words) {
            word = word.startsWith(u'@') ? m_scratch.path(word.sliced(1)) : word;
        }
        return runProgram(words + more + QStringList{u"--model"_s, path(u"m.safetensors")});
    }

    QString path(QStringView name) const { return m_scratch.path(name.toString()); }

    Scratch m_scratch;

private slots:
    void initTestCase()
    {
        qputenv("XDG_CACHE_HOME", path(u"cache").toUtf8());
        Model model = toyModel();
        model.attributeNames[Red] =
            "has_an_exceedingly_long_group_name_for_the_patch_colour::Supercalifragilisticexpialidocious_red";
        model.attributeNames[Yellow] = awkward.toString().toStdString();
        writeModel(path(u"m.safetensors"), model);
        writeThings(m_scratch);
        writeWalls(m_scratch);
        run(u"score @things -o @things.apnrun"_s);
        QCOMPARE(run(u"score @walls -o @walls.apnrun"_s).status, 0);
    }

    void pagesHaveTheirExactWidth()
    {
        for (const auto& [width, points] : {std::pair{"cvpr-column", 234.0},
                                            {"cvpr-page", 495},
                                            {"neurips", 396},
                                            {"ieee-column", 252},
                                            {"ieee-page", 515.52},
                                            {"lncs", 345.827},
                                            {"8,5cm", 240.945}}) {
            QCOMPARE(run(u"figure cdf @things.apnrun -o @f.pdf --height 60mm --width %1"_s.arg(width)).status,
                     0);
            VERIFY_CLOSE(pageSize(path(u"f.pdf")).width(), points, 0.002);
            VERIFY_CLOSE(pageSize(path(u"f.pdf")).height(), 170.079, 0.002);
        }
    }

    void everyKindHasRealTextThatKeepsApart_data()
    {
        QTest::addColumn<QString>("line");
        for (const char* kind :
             {"reliability", "cdf", "histogram", "roc", "precision-recall", "risk-coverage"}) {
            QTest::newRow(kind) << u"figure %1 @things.apnrun --ood @walls.apnrun"_s.arg(kind);
        }
        QTest::newRow("gallery") << u"figure gallery @things.apnrun --ood @walls.apnrun"_s;
        QTest::newRow("explanation") << u"figure explanation @things/red_thing/red40.png"_s;
        QTest::newRow("rows") << u"figure explanation @walls --width lncs --top 5"_s;
        QTest::newRow("wide") << u"figure explanation @things/red_thing/red40.png --width cvpr-page"_s;
        QTest::newRow("low")
            << u"figure explanation @things/red_thing/red40.png --width cvpr-page --height 1.8in"_s;
    }

    void everyKindHasRealTextThatKeepsApart()
    {
        QFETCH(const QString, line);
        const QString pdf = path(u"f.pdf");
        QCOMPARE(run(line + u" -o @f.pdf").status, 0);
        QCOMPARE(layoutFault(pdf), QString());
        const QStringList fonts = poppler(u"pdffonts"_s, {pdf}).split(u'\n', Qt::SkipEmptyParts).sliced(2);
        QCOMPARE(fonts.size(), 1);
        VERIFY_CONTAINS(fonts.front().simplified(), u"DejaVuSans CID TrueType Identity-H yes");
        const QString sizes =
            poppler(u"pdftohtml"_s, {u"-xml"_s, u"-i"_s, u"-zoom"_s, u"3"_s, u"-stdout"_s, pdf});
        QVERIFY(sizes.contains(u"size=\"24\"") && sizes.count(u"size=\"24\"") == sizes.count(u"<fontspec"));
    }

    void longLabelsWrapWhereverTheLegendIs()
    {
        const QString words = u"a name that goes on and on, far past the width of one column"_s;
        for (const char* place : {"auto", "above", "top-left"}) {
            QCOMPARE(
                run(u"figure cdf @things.apnrun --ood @walls.apnrun -o @f.pdf --font-size 9 --legend %1"_s
                        .arg(place),
                    {u"--title"_s, awkward.toString() + u' ' + words, u"--x-label"_s, words, u"--y-label"_s,
                     words, u"--series-name"_s, words})
                    .status,
                0);
            QCOMPARE(layoutFault(path(u"f.pdf")), QString());
            VERIFY_CONTAINS(wordsOf(path(u"f.pdf")), awkward);
        }
        VERIFY_CONTAINS(
            poppler(u"pdftohtml"_s, {u"-xml"_s, u"-zoom"_s, u"3"_s, u"-stdout"_s, path(u"f.pdf")}),
            u"size=\"27\"");
        VERIFY_CONTAINS(run(u"figure cdf @things.apnrun -o @f.pdf --width 1in --font-size 20"_s).messages,
                        u"does not fit");
    }

    void anExplanationIsLosslessFlatAndLabelled()
    {
        QCOMPARE(
            run(u"figure explanation @things/red_thing/red40.png --width ieee-page --dpi 200 -o @f.pdf -o @f.svg -o @f.npy -o @f.csv"_s)
                .status,
            0);
        const QStringList images =
            poppler(u"pdfimages"_s, {u"-list"_s, path(u"f.pdf")}).split(u'\n', Qt::SkipEmptyParts).sliced(2);
        QCOMPARE(images.size(), 4); // so there is no mask
        for (const QString& image : images) {
            const QStringList fields = image.split(u' ', Qt::SkipEmptyParts);
            QCOMPARE(fields[8], u"image"); // and not jpeg
            VERIFY_CLOSE(fields[12].toInt(), 200, 1);
        }
        VERIFY_CONTAINS(wordsOf(path(u"f.pdf")), u"(a) Red thing, p(x) = 0.908 (b) An exceedingly");
        VERIFY_CONTAINS(xmlText(bytesOf(path(u"f.svg"))), u"(c) =a b & 50% #1");

        CsvReader table(path(u"f.csv"), {u"attribute"_s});
        QVERIFY(table.next() && table.next());
        QCOMPARE(table.text(table.column({u"attribute"_s})), awkward);
        const QByteArray maps = bytesOf(path(u"f.npy"));
        QVERIFY(maps.contains("(1, 3, 7, 7, )"));
        std::array<float, 49> second{};
        std::memcpy(second.data(), maps.sliced(128 + sizeof(second)).constData(), sizeof(second));
        QCOMPARE(table.fraction(table.column({u"attribute_confidence"_s})), std::ranges::max(second));
    }

    void outlinesAndContributionMapsAreExportedToo()
    {
        QCOMPARE(
            run(u"figure explanation @things/red_thing/red40.png --width ieee-page --outlines --contribution-maps -o @f.pdf"_s)
                .status,
            0);
        QCOMPARE(poppler(u"pdfimages"_s, {u"-list"_s, path(u"f.pdf")}).count(u" rgb "), 8);
        VERIFY_CONTAINS(wordsOf(path(u"f.pdf")), u"no. 1, 0.908");
        VERIFY_CONTAINS(wordsOf(path(u"f.pdf")), u"(e) All, against");
        QCOMPARE(layoutFault(path(u"f.pdf")), QString());
    }

    void anSvgHasItsSizeAndItsFontInside()
    {
        QCOMPARE(run(u"figure cdf @things.apnrun -o @f.svg"_s).status, 0);
        const QString svg = QString::fromUtf8(bytesOf(path(u"f.svg")));
        QVERIFY(svg.contains(u"width=\"82.55mm\"") && svg.contains(u"viewBox=\"0 0 2340 "));
        QVERIFY(svg.contains(QRegularExpression(uR"(<text [^>]*font-size="80"[^>]*>τ = 0.700<)"_s)));
        const QRawFont font(
            QByteArray::fromBase64(
                QRegularExpression(uR"(font/ttf;base64,([^)]+))"_s).match(svg).captured(1).toLatin1()),
            10);
        QVERIFY(font.supportsCharacter(u'τ') && font.supportsCharacter(u'C') &&
                !font.supportsCharacter(u'Q'));
    }

    void rastersRecordTheirDpiAndAreAlikeAnywhere()
    {
        QCOMPARE(run(u"figure reliability @things.apnrun --dpi 200 -o @f.png -o @f.TIF -o @f.csv"_s).status,
                 0);
        const QImage png(path(u"f.png"));
        QCOMPARE(png.width(), 650);
        QCOMPARE(png.pixel(0, 0), qRgb(255, 255, 255));
        QCOMPARE(QImage(path(u"f.TIF")), png);
        QCOMPARE(png.dotsPerMeterX(), 7874);
        QCOMPARE(QImage(path(u"f.TIF")).dotsPerMeterY(), 7874);

        const std::map<std::string, const char*> variables{
            {"QT_SCALE_FACTOR", "2"}, {"QT_FONT_DPI", "144"}, {"LC_NUMERIC", "de_DE.UTF-8"}};
        for (const auto& [name, value] : variables) {
            qputenv(name.c_str(), value);
        }
        run(u"figure reliability @things.apnrun --dpi 200 -o @g.png -o @g.csv"_s);
        for (const auto& [name, value] : variables) {
            qunsetenv(name.c_str());
        }
        QCOMPARE(QImage(path(u"g.png")), png);
        QCOMPARE(bytesOf(path(u"g.csv")), bytesOf(path(u"f.csv")));
    }

    void eachInputIsASeriesWithItsOwnBins()
    {
        m_scratch.write(u"other.csv"_s, "confidence,correct\n0.95,1\n0.91,0\n0.25,0\n");
        QCOMPARE(run(u"figure reliability @things @other.csv -o @f.pdf -o @f.csv"_s).status, 0);
        VERIFY_CONTAINS(wordsOf(path(u"f.pdf")), u"other (ECE 0.370, n = 3)");
        const QString data = QString::fromUtf8(bytesOf(path(u"f.csv")));
        VERIFY_CONTAINS(data, u"series,low,high,count,mean_confidence,accuracy,tau,notes\nthings,");
        VERIFY_CONTAINS(data, u"\nother,0.2,0.3,1,0.25,0,,\nother,0.9,1,2,0.9");
    }

    void aFailureLeavesTheOldFile()
    {
        m_scratch.write(u"old.pdf"_s, "old");
        for (const auto& [line, cause] : {std::pair{"roc @things.apnrun", "needs OOD images"},
                                          {"cdf @absent.apnrun", "no such file"},
                                          {"cdf @things.apnrun --font Nonesuch", "no outline font"},
                                          {"reliability @walls.apnrun", "labels"},
                                          {"explanation @things", "not an image"},
                                          {"gallery @things.apnrun --image x.png", "no scored image"}}) {
            const ProgramResult result = run(u"figure %1 -o @old.pdf"_s.arg(line));
            QCOMPARE(result.status, 1);
            VERIFY_CONTAINS(result.messages, QString::fromUtf8(cause));
            QCOMPARE(bytesOf(path(u"old.pdf")), "old");
        }
        VERIFY_CONTAINS(run(u"figure explanation @walls -o @walls/plain/grey1.png"_s).messages,
                        u"its own input");
        m_scratch.write(u"conf.csv"_s, "sure,correct\n0.5,1\n");
        VERIFY_CONTAINS(run(u"figure cdf @conf.csv -o @f.pdf"_s).messages, u"column called confidence");
        VERIFY_CONTAINS(run(u"figure cdf @things.apnrun -o @absent/f.pdf"_s).messages, u"cannot be written");
        VERIFY_CONTAINS(run(u"figure cdf @things.apnrun -o @f.png --width 100in --dpi 2400"_s).messages,
                        u"past the limit");
        for (const char* line :
             {"cdf @things.apnrun -o @f.jpg", "cdf -o @f.pdf", "cdf @things.apnrun -o @f.pdf --width 3",
              "pie @things.apnrun -o @f.pdf", "cdf @things.apnrun -o @f.pdf --x-range 1:0"}) {
            QCOMPARE(run(u"figure %1"_s.arg(line)).status, 2);
        }
    }

    void tablesHaveEvaluatesNumbers()
    {
        QCOMPARE(
            run(u"table metrics @things.apnrun --ood @walls.apnrun -o @t.csv -o @t.tex -o @t.md"_s).status,
            0);
        const QJsonObject expected =
            runProgram({u"evaluate"_s, path(u"things.apnrun"), u"--json"_s}).objects().value(0);
        CsvReader table(path(u"t.csv"), {u"metric"_s});
        int compared = 0;
        while (table.next() && table.text(1) == u"things") {
            QCOMPARE(table.fraction(4), expected[table.text(3)].toDouble());
            ++compared;
        }
        QCOMPARE(compared, 13);
        QVERIFY(bytesOf(path(u"t.tex")).contains("things & 8 & Accuracy (\\%) & 62.50 & "));
        QVERIFY(bytesOf(path(u"t.md")).contains("| things | 8 | Accuracy (%) | 62.50 | "));
    }

    void aReportHasTheWholeSet()
    {
        const QString run =
            m_scratch.write(awkward.toString().remove(u'/') + u".apnrun", bytesOf(path(u"things.apnrun")));
        QCOMPARE(this->run(u"report --ood @walls.apnrun -o @report"_s, {run}).status, 0);
        const QString latex = QString::fromUtf8(bytesOf(path(u"report/report.tex")));
        const QByteArray page = bytesOf(path(u"report/index.html"));
        for (
            const QString& file :
            u"accuracy.tex calibration-seen.tex calibration-unseen.tex reliability-seen.pdf reliability-unseen.pdf cdf.pdf ood.tex example.pdf example-attributes.tex"_s
                .split(u' ')) {
            VERIFY_CONTAINS(latex, QString(u'{' + file + u'}'));
            QVERIFY(page.contains(QString(u"href=\"" + file + u'"').toUtf8()) &&
                    !bytesOf(path(QString(u"report/" + file))).isEmpty());
        }
        VERIFY_CONTAINS(latex, u"=a\\_b \\& 50\\% \\#1 \\textless{}i");
        const QString text = xmlText(page);
        VERIFY_CONTAINS(text, awkward);
        VERIFY_CONTAINS(
            text, runProgram({u"evaluate"_s, run, u"--json"_s}).objects().value(0)[u"model_hash"].toString());
        VERIFY_CONTAINS(text, u"Unreadable images, which are left out: 1.");
        VERIFY_CONTAINS(text, u"Ties count one half.");
        QVERIFY(
            bytesOf(path(u"report/accuracy.tex"))
                .contains(" & 8 & 55.00 & 100.00 & 70.97 & 100.00 & 70.00 & 57.14 & 100.00 & 62.50 \\\\"));
    }
};

APN_TEST(TestFigures, QApplication)
#include "test_figures.moc"
