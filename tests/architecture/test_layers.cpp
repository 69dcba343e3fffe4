// Holds the code to the table of folders of docs/architecture.md.

#include "tests/support/test_files.h"
#include "tests/support/test_main.h"

#include <QDir>
#include <QDirListing>
#include <QRegularExpression>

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

/// A folder may use those before it.
qsizetype placeOf(const QString& file)
{
    static const QStringList folders =
        matchesIn(u"../docs/architecture.md"_s, uR"(^\| `((?:core|ui|app)[a-z_/]*)` \|)"_s);
    return folders.indexOf(QFileInfo(file).path());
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
    void eachFolderUsesOnlyThoseAboveIt()
    {
        const QRegularExpression apart(u"^ui/widgets/(inspect|browse|analysis|export|models|editing)/"_s);
        QCOMPARE_GT(includes().size(), 300);
        for (const auto& [file, headers] : includes().asKeyValueRange()) {
            QVERIFY2(placeOf(file) >= 0, qPrintable(file + u" is in no folder of the table"));
            for (const QString& header : headers.filter(u"\""_s)) {
                const qsizetype used = placeOf(header.sliced(1));
                const bool beside = file.contains(apart) && header.sliced(1).contains(apart);
                QVERIFY2(used == placeOf(file) || (used >= 0 && used < placeOf(file) && !beside),
                         qPrintable(file + u" includes " + header));
            }
        }
    }

    void noFolderIsCrowded()
    {
        QMap<qsizetype, int> counts;
        for (const QString& file : includes().keys()) {
            QVERIFY2(++counts[placeOf(file)] <= 32, qPrintable(file));
        }
    }

    void eachLibraryStaysInItsFolders_data()
    {
        QTest::addColumn<QString>("header");
        QTest::addColumn<QString>("allowed");
        const char* withQt =
            "^(?!core/(base|stats|model|explain|sets|network|embeddings|diagnosis|scoring)/)";
        QTest::newRow("LibTorch") << "^<(ATen|c10|torch)/"
                                  << "^core/(network/(graph|inference|fitting|rivals)|embeddings|diagnosis)/";
        QTest::newRow("tensor types") << "^\"core/network/graph/tensors" << "^core/network/";
        QTest::newRow("the network's insides")
            << "^\"core/network/(?!graph/(?!tensors)|inference/network|"
               "onnx/onnx_(file|network)|rivals/rival_heads|fitting/"
               "(fine_tuner|head_trainer|peak_weights|reference_fitting|training_values))"
            << "^core/(network|embeddings|diagnosis)/";
        QTest::newRow("Qt") << "^<Q" << withQt;
        QTest::newRow("std::format, which GCC 12 lacks") << "^<format$" << withQt;
        QTest::newRow("Qt's drawing") << "^<Q(Image|Painter|Color|Font|Gui|Pixmap)" << "^(ui|app)/";
        QTest::newRow("widgets") << "^<Q(Widget|Dialog|Menu|Label|Application|MainWindow)$"
                                 << "^(ui/(widgets|plots)|app)/";
        QTest::newRow("ONNX Runtime and Protocol Buffers") << "^<onnx" << "^core/network/onnx/";
        QTest::newRow("OpenCV, libvips and libtiff") << "^<(opencv2/|vips/|tiffio)" << "^core/images/";
        QTest::newRow("matio and libarchive") << "^<(matio|archive)" << "^core/datasets/";
        QTest::newRow("SQLite") << "^<sqlite3" << "^core/runs/";
        QTest::newRow("QCustomPlot") << "^<qcustomplot" << "^ui/plots/";
        QTest::newRow("CLI11") << "^<CLI/" << "^app/";
        QTest::newRow("the whole state")
            << "^\"ui/state/wiring/app_state" << "^(ui/(state/wiring|widgets/window)|app)/";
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

APN_TEST(TestLayers, QCoreApplication)
#include "test_layers.moc"
