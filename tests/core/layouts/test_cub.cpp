#include "core/files/file_io.h"
#include "core/layouts/described_dataset.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"

#include <QFile>

#include <set>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

qsizetype countOf(const Dataset& dataset, Split split)
{
    return std::ranges::count(dataset.images, split, &DatasetImage::split);
}

void rewrite(const QString& path, const QByteArray& before, const QByteArray& after)
{
    writeFile(path, readFile(path, 1 << 20).replace(before, after));
}

} // namespace

class TestCub : public QObject
{
    Q_OBJECT

private slots:
    void indexesTheSplitIntoTheWholeSortedList()
    {
        const Scratch scratch;
        const QString folder = writeToyDataset(scratch);
        QVERIFY(QFile::remove(folder + u"/CUB_200_2011/images/001.Red/00.png"));
        QVERIFY(QFile::remove(folder + u"/CUB_200_2011/images/001.Red/01.png"));
        std::vector<std::string> notices;
        const Dataset dataset =
            readDescribedDataset(folder, {},
                                 {.onNotice = [&](const std::string& notice) { notices.push_back(notice); }})
                .dataset;

        QCOMPARE(notices.size(), 1U);
        VERIFY_CONTAINS(QString::fromStdString(notices[0]), u"2 of the 180 listed images are absent");
        QCOMPARE(dataset.images.size(), 178U);
        for (const DatasetImage& image : dataset.images) {
            QCOMPARE(dataset.classNames[image.classIndex], image.name.section(u'/', 0, 0).toStdString());
            const bool test = image.name.startsWith(u"006") || image.name.right(6) >= u"25.png";
            const Split trainable = image.name.startsWith(u"004") ? Split::Validation : Split::Train;
            QCOMPARE(image.split, test ? Split::Test : trainable);
        }
        QCOMPARE(dataset.attributeNames[2], "has_primary::blue");
        QCOMPARE(dataset.attributeValues.values,
                 (std::vector<float>{1, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 0, 1, 1}));
    }

    void usesItsOwnSplitWithoutXlsa()
    {
        const Scratch scratch;
        const QString folder = writeToyDataset(scratch);
        QVERIFY(QFile::remove(folder + u"/att_splits.mat"));
        QCOMPARE(countOf(readDescribedDataset(folder + u"/CUB_200_2011", {}, {}).dataset, Split::Train), 150);
    }

    void readsListsAsEditorsSaveThem()
    {
        const Scratch scratch;
        const QString folder = writeToyDataset(scratch);
        const Dataset clean = readDescribedDataset(folder, {}, {}).dataset;
        for (const QString& list :
             {u"classes.txt"_s, u"images.txt"_s, u"attributes/class_attribute_labels_continuous.txt"_s}) {
            const QString path = folder + u"/CUB_200_2011/" + list;
            writeFile(path, "\xEF\xBB\xBF" +
                                readFile(path, 1 << 20).replace(' ', "\t ").replace('\n', " \r\n\r\n"));
        }
        const Dataset untidy = readDescribedDataset(folder, {}, {}).dataset;
        QCOMPARE(untidy.classNames, clean.classNames);
        QCOMPARE(untidy.attributeValues, clean.attributeValues);
        QCOMPARE(untidy.images.size(), clean.images.size());
    }

    void namesTheLineThatIsWrong_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("after");
        QTest::addColumn<QString>("message");
        const QString values = u"attributes/class_attribute_labels_continuous.txt"_s;
        QTest::newRow("title") << "classes.txt" << "1 001"_ba << "My classes\n1 001"_ba
                               << "classes.txt: line 1: \"My classes\" is not an id";
        QTest::newRow("gap") << "classes.txt" << "6 006"_ba << "7 006"_ba
                             << "line 6: the id is 7, but there is no 6";
        QTest::newRow("twice") << "classes.txt" << "002.Green"_ba << "001.Red"_ba
                               << "line 2: the name 001.Red was used before";
        QTest::newRow("comma") << values << "100.0"_ba << "100,0"_ba << "line 1: \"100,0\" is not a number";
        QTest::newRow("short row") << values << " 100.0\n"_ba << "\n"_ba
                                   << "line 3: there are 2 values for 3 attributes";
        QTest::newRow("range") << values << "100.0"_ba << "250.0"_ba << "line 1: a value is not a percentage";
        QTest::newRow("label") << "image_class_labels.txt" << " 6\n"_ba << " 9\n"_ba
                               << "line 1: 9 is not between 1 and 6";
        QTest::newRow("cut list") << "images.txt" << "180 001.Red/00.png\n"_ba << ""_ba
                                  << "does not fit the 179 images";
    }

    void namesTheLineThatIsWrong()
    {
        QFETCH(const QString, file);
        QFETCH(const QByteArray, before);
        QFETCH(const QByteArray, after);
        QFETCH(const QString, message);
        const Scratch scratch;
        const QString folder = writeToyDataset(scratch);
        rewrite(folder + u"/CUB_200_2011/" + file, before, after);
        VERIFY_CONTAINS(errorOf([&] { readDescribedDataset(folder, {}, {}); }), message);
    }

    void countsTheRealSplit()
    {
        const QString folder = sharedData(u"cub"_s);
        SKIP_WITHOUT(folder);
        const Dataset dataset = readDescribedDataset(folder, {}, {}).dataset;
        QCOMPARE(dataset.images.size() + dataset.absent.size(), 11'788U);
        QCOMPARE(countOf(dataset, Split::Train) + countOf(dataset, Split::Validation), 1837);
        std::set<std::size_t> seen;
        for (const DatasetImage& image : dataset.images) {
            if (isTrainable(image.split)) {
                seen.insert(image.classIndex);
            }
        }
        const auto isUnseen = [&](const DatasetImage& image) { return !seen.contains(image.classIndex); };
        QCOMPARE(countOf(dataset, Split::Test), 382 + 485);
        QCOMPARE(std::ranges::count_if(dataset.images, isUnseen), 485);
    }
};

APN_TEST(TestCub, QCoreApplication)
#include "test_cub.moc"
