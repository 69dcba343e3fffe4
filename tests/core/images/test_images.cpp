#include "core/datasets/list_file.h"
#include "core/files/image_files.h"
#include "core/images/decode.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_model.h"

#include <QDir>
#include <QtEndian>

#include <ranges>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// A small BMP whose header claims another size.
QByteArray claiming(qint32 side)
{
    QByteArray bytes = encoded(lopsided(), "bmp");
    qToLittleEndian(side, bytes.data() + 18);
    qToLittleEndian(side, bytes.data() + 22);
    return bytes;
}

} // namespace

class TestImages : public QObject
{
    Q_OBJECT

private slots:
    void namesTheFileAndTheCause_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        const QByteArray jpeg = encoded(lopsided(), "jpg");
        QTest::newRow("empty") << QByteArray() << "the file is empty";
        QTest::newRow("text") << "<html>Not found</html>"_ba << "this is not an image";
        QTest::newRow("short JPEG") << jpeg.chopped(100) << "the JPEG ends early";
        QTest::newRow("short PNG") << encoded(lopsided(), "png").first(100) << "the PNG ends early";
        QTest::newRow("HEIC") << "\0\0\0\x18"_ba + "ftypheic\0\0\0\0mif1heic"_ba << "the HEIF ends early";
        QTest::newRow("SVG") << R"(<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>)"_ba
                             << "the SVG format cannot be read";
        QTest::newRow("PostScript") << "%!PS-Adobe-3.0\nshowpage\n"_ba << "this is not an image";
        QTest::newRow("past our limit")
            << claiming(15'000) << "the image is larger than the limit of 200 megapixels";
        QTest::newRow("past an int") << claiming(70'000)
                                     << "the image is larger than the limit of 200 megapixels";
    }

    void namesTheFileAndTheCause()
    {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QString, cause);
        const Scratch scratch;
        const QString path = scratch.write(u"bad.jpg"_s, bytes);
        VERIFY_CONTAINS(errorOf([&] { readImage(path); }), QString(path + u": " + cause));
    }

    void listsImagesOnceAndInOrder()
    {
        const Scratch scratch;
        for (const char* name : {"b.JPG", "a.png", "sub/c.webp", "notes.txt", "._a.png", ".git/d.png",
                                 "e.heic", "@eaDir/a.png/thumb.jpg", "$RECYCLE.BIN/f.jpg"}) {
            scratch.write(QString::fromUtf8(name), "x");
        }
        QVERIFY(QFile::link(scratch.path(), scratch.path(u"sub/loop"_s)));
        QCOMPARE(imagesUnder(scratch.path()).replaceInStrings(scratch.path(), QString()),
                 u"/a.png /b.JPG /e.heic /sub/c.webp"_s.split(u' '));
        QCOMPARE(imagesIn(scratch.path()).size(), 3);
        VERIFY_CONTAINS(errorOf([] { imagesUnder(Scratch().path()); }), u"holds no images");
    }

    void readsImagesAsPeopleSaveThem()
    {
        const QDir folder(sharedData(u"image-forms"_s));
        SKIP_WITHOUT(sharedData(u"image-forms"_s));
        const QStringList listed = imagesUnder(folder.path());
        for (const ListLine& line : readLines(folder.filePath(u"expected.tsv"_s)) | std::views::drop(1)) {
            const QStringList row = line.text.split(u'\t');
            const QString path = folder.filePath(row[0]);
            QCOMPARE(listed.count(path), row[1] == u"ignored" ? 0 : 1);
            if (row[1] == u"refused") {
                VERIFY_CONTAINS(errorOf([&] { readImage(path); }), path);
            } else if (row[1] != u"ignored") {
                const RgbImage image = readImage(path);
                QCOMPARE(image.size, (Size{.width = row[2].toInt(), .height = row[3].toInt()}));
                const double difference =
                    row[4].isEmpty() ? 0 : meanDifference(image, readImage(folder.filePath(row[4])));
                QVERIFY2(difference <= (row[1] == u"same-lossy" ? 4 : 0), qPrintable(path));
            }
        }
    }
};

APN_TEST(TestImages, QCoreApplication)
#include "test_images.moc"
