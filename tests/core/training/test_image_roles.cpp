#include "core/files/file_io.h"
#include "core/training/image_roles.h"
#include "core/training/training.h"
#include "core/weights/safetensors.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QDir>

#include <random>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// A dataset of one class, whose photographs are random tiles.
struct Album
{
    Scratch scratch;
    Dataset dataset{.source = u"album"_s, .classNames = {"tiles"}};

    /// Each version has lost another column of pixels.
    void add(unsigned photo, int version, Split split = Split::Train)
    {
        std::mt19937 random(photo);
        std::array<std::uint8_t, 256> tiles{};
        std::ranges::generate(tiles, [&] { return static_cast<std::uint8_t>(random()); });
        RgbImage image = RgbImage::black({.width = 96 - version, .height = 96});
        for (int pixel = 0; pixel < image.size.width * image.size.height; ++pixel) {
            const auto [y, x] = std::div(pixel, image.size.width);
            std::fill_n(&image.pixels[image.offset(x, y)], 3, tiles.at((y / 6 * 16) + (x / 6)));
        }
        const QString name = u"%1-%2.png"_s.arg(photo).arg(version);
        dataset.images.push_back(
            {.path = scratch.write(name, image), .name = name, .classIndex = 0, .split = split});
    }

    void addPhotos(unsigned count, int versions)
    {
        for (unsigned photo = 0; photo < count; ++photo) {
            for (int version = 0; version < versions; ++version) {
                add(photo, version);
            }
        }
    }

    std::vector<std::optional<Role>> roles(const Job& job = {}, std::uint64_t seed = 0) const
    {
        return chooseRoles({&dataset, 1}, {.seed = seed, .ownData = true}, job).front();
    }
};

} // namespace

class TestImageRoles : public QObject
{
    Q_OBJECT

private slots:
    void nearCopiesStayOnOneSide()
    {
        const OwnCache cache;
        Album album;
        album.addPhotos(20, 3);
        QString notices;
        for (const std::uint64_t seed : {0, 1, 2}) {
            const auto roles = album.roles(noting(notices), seed);
            for (std::size_t index = 0; index < roles.size(); ++index) {
                QCOMPARE(roles[index], roles[index / 3 * 3]);
            }
            QCOMPARE(std::ranges::count(roles, Role::Training), 36);
            QCOMPARE(std::ranges::count(roles, Role::Calibration), 12);
            QCOMPARE(std::ranges::count(roles, Role::Validation), 6);
            QCOMPARE(std::ranges::count(roles, Role::Test), 6);
        }
        VERIFY_CONTAINS(notices, u"held out together with them: 60.");
    }

    void aLargeGroupIsTrainedOn()
    {
        const OwnCache cache;
        Album album;
        album.addPhotos(1, 5);
        for (unsigned photo = 1; photo <= 10; ++photo) {
            album.add(photo, 0);
        }
        QString notices;
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            const auto roles = album.roles(noting(notices), seed);
            QCOMPARE(std::ranges::count(std::span(roles).first(5), Role::Training), 5);
            QCOMPARE(std::ranges::count(roles, Role::Calibration), 2);
        }
        VERIFY_CONTAINS(notices, u"are all trained on: 5.");
    }

    void theDatasetsOwnTestSplitStaysWhole()
    {
        const OwnCache cache;
        Album album;
        album.addPhotos(2, 1);
        album.add(0, 1, Split::Validation);
        album.add(2, 0, Split::Validation);
        album.add(1, 1, Split::Test);
        album.add(2, 1, Split::Test);
        album.add(3, 0, Split::Test);
        QString notices;
        using enum Role;
        QCOMPARE(album.roles(noting(notices)),
                 (std::vector<std::optional<Role>>{Training, Training, {}, Validation, Test, Test, Test}));
        VERIFY_CONTAINS(notices, u"near copies of training images are left out: 1.");
        VERIFY_CONTAINS(notices, u"may flatter the results: 2.");
    }

    void anotherDatasetBringsNoCopyOfAHeldOutImage()
    {
        const OwnCache cache;
        Album first;
        first.add(0, 0);
        first.add(1, 0, Split::Test);
        Album second;
        second.add(0, 1);
        second.add(1, 1);
        QCOMPARE(chooseRoles(std::vector{first.dataset, second.dataset}, {}, {}).back(),
                 (std::vector<std::optional<Role>>{Role::Training, {}}));
    }

    void unreadableFilesAreNoCopiesOfEachOther()
    {
        const OwnCache cache;
        Album album;
        album.addPhotos(10, 1);
        const auto roles = album.roles();
        for (const DatasetImage& image : album.dataset.images) {
            album.scratch.write(image.name, image.name.toUtf8());
        }
        QCOMPARE(album.roles(), roles);
    }

    void imagesAreReadAgainOnlyAfterAChange()
    {
        const OwnCache cache;
        Album album;
        album.addPhotos(10, 2);
        const auto roles = album.roles();
        const auto reads = [&] {
            bool read = false;
            const auto again = album.roles({.onProgress = [&](const Progress&) { read = true; }});
            return std::pair(read, again == roles);
        };
        QCOMPARE(reads(), std::pair(false, true));
        const QString kept =
            QDir(cache.path(u"apnscope/copies"_s)).entryInfoList(QDir::Files).at(0).filePath();
        for (const char* damaged : {"[[1,0", "[[1,99]]"}) {
            writeFile(kept, damaged);
            QCOMPARE(reads(), std::pair(true, true));
        }
        album.scratch.write(u"0-1.png"_s, "spoilt");
        QVERIFY(reads().first);
    }

    void aTrainingThatSplitItsCopiesStillResumes()
    {
        const OwnCache cache;
        Album album;
        album.addPhotos(5, 3);
        const QString own = writeOwnDataset(album.scratch);
        for (const DatasetImage& image : album.dataset.images) {
            QFile::copy(image.path, own + u"/red/" + image.name);
        }
        const TrainingOptions options{
            .datasets = {own},
            .backbone = album.scratch.write(u"net.safetensors"_s,
                                            serializeSafetensors({.tensors = colourBackbone()})),
            .statePath = album.scratch.path(u"state"_s)};
        previewTraining(options);
        const QString kept =
            QDir(cache.path(u"apnscope/copies"_s)).entryInfoList(QDir::Files).at(0).filePath();
        writeFile(kept, "[]"); // as if it knew of none
        const Model model = train(options, {}).model;
        QFile::remove(kept);
        QString notices;
        QVERIFY(train(options, noting(notices)).model == model);
        VERIFY_CONTAINS(notices, u"near copies on both sides");
    }
};

APN_TEST(TestImageRoles, QCoreApplication)
#include "test_image_roles.moc"
