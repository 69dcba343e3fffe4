// Holds the code to the arrows and the table of docs/architecture.md.

#include "tests/support/test_files.h"

#include <QDir>
#include <QDirListing>
#include <QRegularExpression>
#include <QTest>

using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

QStringList matchesIn(const QString& path, const QString& pattern)
{
    QStringList found;
    const QString text = QString::fromUtf8(bytesOf(path));
    for (const QRegularExpressionMatch& match :
         QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text)) {
        found.append(match.captured(1));
    }
    return found;
}

/// From the top down.
QStringList layers()
{
    return matchesIn(u"../docs/architecture.md"_s, u"^(app ─> .*)$"_s).value(0).split(u" ─> "_s);
}

qsizetype layerOf(const QString& path)
{
    static const QStringList all = layers();
    return std::ranges::find_if(all, [&](const QString& layer) { return path.startsWith(layer + u'/'); }) -
           all.begin();
}

/// Each source file, by its path from the root, with what it includes.
QMap<QString, QStringList> includes()
{
    QMap<QString, QStringList> files;
    for (const QString& top : {u"../app"_s, u"../core"_s, u"../ui"_s}) {
        for (const QDirListing::DirEntry& file :
             QDirListing(top, {u"*.h"_s, u"*.cpp"_s}, QDirListing::IteratorFlag::Recursive)) {
            files[file.filePath().sliced(3)] =
                matchesIn(file.filePath(), uR"(^#\s*include\s*(["<][^">]*))"_s);
        }
    }
    return files;
}

} // namespace

class TestLayers : public QObject
{
    Q_OBJECT

private slots:
    void noArrowIsReversed()
    {
        QCOMPARE_GT(includes().size(), 300);
        const qsizetype count = layers().size();
        for (const auto& [file, headers] : includes().asKeyValueRange()) {
            QVERIFY2(layerOf(file) < count, qPrintable(file + u" is in no folder of the diagram"));
            for (const QString& header : headers) {
                const qsizetype used = layerOf(header.sliced(1));
                QVERIFY2(header.startsWith(u'<') || (used >= layerOf(file) && used < count),
                         qPrintable(file + u" includes " + header));
            }
        }
    }

    void eachLibraryStaysInItsFolders_data()
    {
        QTest::addColumn<QString>("header");
        QTest::addColumn<QString>("allowed");
        QTest::newRow("LibTorch") << "^<(ATen|c10|torch)/" << R"(^core/network/(detail/|.*\.cpp$))";
        QTest::newRow("tensor types") << "^\"core/network/detail/" << R"(^core/network/(detail/|.*\.cpp$))";
        QTest::newRow("Qt") << "^<Q" << "^(?!core/(domain|network)/)";
        QTest::newRow("std::format, which GCC 12 lacks") << "^<format$" << "^(?!core/(domain|network)/)";
        QTest::newRow("Qt's drawing") << "^<Q(Image|Painter|Color|Font|Gui|Pixmap)" << "^(ui|app)/";
        QTest::newRow("widgets") << "^<Q(Widget|Dialog|Menu|Label|Application|MainWindow)$"
                                 << "^(ui/(widgets|figures)|app)/";
        QTest::newRow("OpenCV, matio and SQLite") << "^<(opencv2/|matio|sqlite3)" << "^core/pipeline/";
        QTest::newRow("QCustomPlot") << "^<qcustomplot" << "^ui/figures/";
        QTest::newRow("CLI11") << "^<CLI/" << "^app/";
    }

    void eachLibraryStaysInItsFolders()
    {
        QFETCH(const QString, header);
        QFETCH(const QString, allowed);
        int users = 0;
        for (const auto& [file, headers] : includes().asKeyValueRange()) {
            if (headers.indexOf(QRegularExpression(header + u".*")) >= 0) {
                ++users;
                QVERIFY2(file.contains(QRegularExpression(allowed)), qPrintable(file));
            }
        }
        QCOMPARE_GT(users, 0);
    }
};

QTEST_GUILESS_MAIN(TestLayers)
#include "test_layers.moc"
