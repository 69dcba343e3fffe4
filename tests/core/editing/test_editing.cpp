#include "core/editing/prototype_edits.h"
#include "core/editing/teaching.h"
#include "core/editing/workshop.h"
#include "core/explain/new_class.h"
#include "core/images/decode.h"
#include "core/model_files/classifiers.h"
#include "core/model_files/model_file.h"
#include "core/model_files/model_hash.h"
#include "core/training/training.h"
#include "core/weights/safetensors.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QDir>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

constexpr QRgb yellow = 0xFFFFFF00;

/// A model of red, green and blue, which is ready to run.
struct Learned : OwnCache
{
    explicit Learned(int count = 80)
        : model(train({.datasets = {writeColourFolders(*this, u"own"_s, std::vector(3, count))},
                       .backbone = write(u"backbone.safetensors"_s,
                                         serializeSafetensors({.tensors = colourBackbone()}))},
                      {})
                    .model)
    {
    }

    Workshop workshop(const QStringList& datasets = {}) const
    {
        return {model, placesToLook(model, datasets), classifier->runner(), {}, {}};
    }
    Sighting sight(const Pointing& pointing) const
    {
        return sightingOf(pointing, readImage(pointing.path), model, classifier->runner());
    }

    Model model;
    std::unique_ptr<Classifier> classifier = borrowedClassifier(model, {}, {});
};

Explanation explainedBy(const Model& model, QRgb colour)
{
    return borrowedClassifier(model, {}, {})
        ->explain(patchImage({.width = 256, .height = 256}, {48, 80, 64, 64}, colour));
}

std::vector<std::size_t> prototypesOf(const Model& model, std::size_t label)
{
    return {model.classes.traits[label].begin(), model.classes.traits[label].end()};
}

} // namespace

class TestEditing : public QObject
{
    Q_OBJECT

private slots:
    void aRefitOfAnUneditedModelGivesItAgain()
    {
        const Learned learned;
        Model again = learned.model;
        QCOMPARE(learned.workshop().refit(again, {}).right, 48U);
        QCOMPARE(again.tau(), learned.model.tau());
    }

    void aMutedPrototypeKeepsItsMapAndLosesItsSay_data()
    {
        QTest::addColumn<int>("count");
        QTest::newRow("held out") << 80;
        QTest::newRow("cross-validated") << 10;
    }

    void aMutedPrototypeKeepsItsMapAndLosesItsSay()
    {
        QFETCH(const int, count);
        const Learned learned(count);
        Model model = learned.model;
        const std::vector<std::size_t> ofBlue = prototypesOf(model, 0);
        mutePrototypes(model, ofBlue, true);
        QVERIFY(!haveSamePrototypesInUse(model, learned.model));
        learned.workshop().refit(model, {});
        QCOMPARE_LT(model.tau().value_or(std::nan("")), learned.model.tau().value_or(std::nan("")) - 0.05);

        const Explanation before = explainedBy(learned.model, blue);
        const Explanation after = explainedBy(model, blue);
        QCOMPARE(after.attributes[ofBlue.front()].map.cells, before.attributes[ofBlue.front()].map.cells);
        QCOMPARE_LT(after.confidence(), before.confidence() - 0.05);
        QVERIFY(model.classes.isMuted(after.attributeRanking.back()));
        QCOMPARE(std::ranges::count(model.classes.attributes.row(ofBlue.front()), 0), 3);

        // Deleting them comes to the same.
        Model shorter = learned.model;
        deletePrototypes(shorter, ofBlue);
        QVERIFY(haveSamePrototypesInUse(shorter, model) && shorter.classes.traits.front().empty());
        QCOMPARE(shorter.attributeNames[shorter.classes.traits[1].front()], "green 1");
        VERIFY_CLOSE(explainedBy(shorter, blue).confidence(), after.confidence(), 1e-6);
        for (const Model& edited : {model, shorter}) {
            writeModel(learned.path(u"edited.safetensors"_s), edited);
            QVERIFY(readModel(learned.path(u"edited.safetensors"_s)) == edited);
        }
    }

    void aMergeTakesTheMeanDirection()
    {
        Model model = toyModel();
        model.heads = {.prototypes = {.rows = 5, .columns = 4, .values = {1, 0, 0, 0, 0, 0, 1, 0, 0, 1,
                                                                          0, 0, 0, 0, 0, 1, 1, 0, 0, 0}},
                       .pooling = Pooling::Peak};
        model.notes.assign(5, {.origin = Origin::Discovered, .ofClass = 0, .patches = {"best", "next"}});
        model.notes.back().ofClass = 1;
        VERIFY_CONTAINS(errorOf([&] { mergePrototypes(model, std::vector<std::size_t>{0, 4}); }),
                        u"of one class");
        mergePrototypes(model, std::vector<std::size_t>{2, 0});
        QCOMPARE(model.attributeNames[1], toyModel().attributeNames[2]);
        VERIFY_CLOSE(model.heads.prototypes.at(1, 0), std::sqrt(0.5), 1e-6);
        VERIFY_CLOSE(model.heads.prototypes.at(1, 1), std::sqrt(0.5), 1e-6);
        QCOMPARE(model.notes[1].patches, (std::vector<std::string>{"best", "best"}));
        QCOMPARE(model.classes.attributes.rows, 4U);
    }

    void anEditThatIsRefusedChangesNothing()
    {
        Model model = toyModel();
        VERIFY_CONTAINS(errorOf([&] { renamePrototype(model, 0, " "); }), u"needs a name");
        VERIFY_CONTAINS(errorOf([&] {
                            renamePrototype(model, 0,
                                            QString::fromStdString(model.attributeNames[1])
                                                .toUpper()
                                                .replace(u"HAS_"_s, u""_s)
                                                .toStdString());
                        }),
                        u"already");
        VERIFY_CONTAINS(errorOf([&] { deletePrototypes(model, std::vector<std::size_t>{0, 1, 2}); }),
                        u"at least three");
        VERIFY_CONTAINS(errorOf([&] { mutePrototypes(model, std::vector<std::size_t>{0, 1, 2}, true); }),
                        u"at least three");
        QVERIFY(model == toyModel());
    }

    void pointingTeachesWhatWasPointedAt()
    {
        const Learned learned;
        // The second point is far outside the centre crop.
        const std::vector<Sighting> sightings{
            learned.sight({.path = learned.write(u"a.png"_s, patchImage({.width = 256, .height = 256},
                                                                        {96, 96, 80, 80}, yellow)),
                           .at = Point{.x = 130, .y = 130}}),
            learned.sight({.path = learned.write(u"b.png"_s, patchImage({.width = 900, .height = 256},
                                                                        {820, 0, 80, 80}, yellow)),
                           .at = Point{.x = 870, .y = 30}}),
            learned.sight({.path = learned.path(u"own/red/00.png"_s)}),
            learned.sight({.path = learned.path(u"own/green/00.png"_s)})};
        QCOMPARE_GT(sightings[1].cells.values[1], 0.5F);
        Model model = learned.model;
        teach(model, "yellow", sightings, false);
        learned.workshop().refit(model, {});
        const std::size_t taught = model.attributeNames.size() - 1;
        const Explanation found = explainedBy(model, yellow);
        QCOMPARE(found.attributeRanking.front(), taught);
        QVERIFY(QRectF(48, 80, 64, 64).contains(found.peakPoint(taught).x, found.peakPoint(taught).y));
        QCOMPARE_LT(explainedBy(model, blue).attributes[taught].confidence, found.confidence() - 0.2);
        QCOMPARE(model.notes[taught].patches.size(), 2U);
        QCOMPARE(model.record.exposureOf({.content = sightings.back().content}), Exposure::Trained);
        VERIFY_CONTAINS(errorOf([&] {
                            learned.sight({.path = learned.path(u"a.png"_s), .at = Point{.x = 300, .y = 1}});
                        }),
                        u"outside its 256 x 256 pixels");
    }

    void aHeldOutImageThatTeachesStopsCalibrating()
    {
        const Learned learned;
        std::vector<Sighting> sightings;
        for (const QFileInfo& file : QDir(learned.path(u"own/red"_s)).entryInfoList(QDir::Files)) {
            sightings.push_back(learned.sight({.path = file.filePath(), .at = Point{.x = 30, .y = 25}}));
        }
        Model model = learned.model;
        teach(model, "taught red", sightings, false);
        // The other two classes have 32, so cross-validation steps in.
        const Refit refit = learned.workshop().refit(model, {});
        VERIFY_CONTAINS(QString::fromStdString(refit.summary.front()), u"Only 32 images are held out");
        QCOMPARE(refit.heldOut, 2 * 72U); // and none of them is red
    }

    void theImagesAreFoundByTheirBytesOrNotAtAll()
    {
        const Learned learned(10);
        QDir(learned.path()).rename(u"own"_s, u"moved"_s);
        VERIFY_CONTAINS(QString::fromStdString(learned.workshop().obstacle()), u"were not found");
        QVERIFY(!learned.workshop({writeColourFolders(learned, u"others"_s, {10, 10, 10}, 50)})
                     .obstacle()
                     .empty());
        QCOMPARE(learned.workshop({learned.path(u"moved"_s)}).obstacle(), "");
        // Half of them are not enough, though they are of all classes. Two halves are.
        const QStringList halves{writeColourFolders(learned, u"first"_s, {5, 5, 5}),
                                 writeColourFolders(learned, u"second"_s, {5, 5, 5}, 5)};
        QVERIFY(!learned.workshop({halves.front()}).obstacle().empty());
        QCOMPARE(learned.workshop(halves).obstacle(), "");
        VERIFY_CONTAINS(QString::fromStdString(Workshop(toyModel(), {}, {}, {}, {}).obstacle()),
                        u"unseen classes");
    }

    void aMutedLessonLeavesEveryScoreAsItWas()
    {
        const Scratch scratch;
        const Model source = recalibratedToyModel();
        const RgbImage photo = patchImage({.width = 256, .height = 256}, {48, 80, 64, 64}, red);
        Model model = source;
        teach(
            model, "mine",
            std::array{sightingOf({.path = scratch.write(u"a.png"_s, photo), .at = Point{.x = 80, .y = 112}},
                                  photo, source, borrowedClassifier(source, {}, {})->runner())},
            true);
        QVERIFY(modelHash(model) != modelHash(source));
        const ClassDescriber describer(model.classes);
        QVERIFY(describer.withClass("new", describer.ofClass(0)).isMuted(model.attributeNames.size() - 1));
        writeModel(scratch.path(u"taught.safetensors"_s), model);
        QVERIFY(readModel(scratch.path(u"taught.safetensors"_s)).record == model.record);
        const Explanation before = explainedBy(source, red);
        const Explanation after = explainedBy(model, red);
        QCOMPARE_GT(after.attributes.back().confidence, before.confidence());
        VERIFY_CLOSE(after.confidence(), before.confidence(), 1e-6);
        VERIFY_CLOSE(after.classProbabilities.front(), before.classProbabilities.front(), 1e-6);
    }

    void aTableOfPointsIsReadAsPeopleSaveIt()
    {
        const Scratch scratch;
        const auto lessonsIn = [&](const QByteArray& text) {
            return readLessons(scratch.write(u"points.csv"_s, text));
        };
        const std::vector<Lesson> lessons =
            lessonsIn("My clicks\r\nPath;Name;X;Y\r\n\r\nsub\\a.png;Red bill;12,5;40\r\nb.png;red  "
                      "bill;NaN;\r\nb.png;tail;3;4\r\n");
        QCOMPARE(lessons.size(), 2U);
        QCOMPARE(lessons.front().name, "Red bill");
        QVERIFY((lessons.front().pointings == std::vector<Pointing>{{.path = scratch.path(u"sub/a.png"_s),
                                                                     .at = Point{.x = 12.5, .y = 40}},
                                                                    {.path = scratch.path(u"b.png"_s)}}));
        for (const auto& [text, cause] :
             {std::pair("name,path\nbill,a.png\n", u"needs the columns"),
              {"name,path,x,y\nbill,a.png,3,\n", u"line 2"},
              {"name,path,x,y\nbill,a.png,,\n", u"no row of \"bill\" has a point"},
              {"name,path,x,y\nbill,a.png,0.4,0.7\n", u"fractions"},
              {"name,path,x,y\n", u"no rows"}}) {
            VERIFY_CONTAINS(errorOf(std::bind_front(lessonsIn, text)), QStringView(cause));
        }
    }
};

APN_TEST(TestEditing, QCoreApplication)
#include "test_editing.moc"
