#include "core/sets/analysis.h"
#include "core/sets/listing.h"
#include "tests/support/test_main.h"

using namespace apn;

namespace {

/// Birds a to e, of which e is unreadable, and the OOD images x and y. The two sets number their classes
/// differently.
std::shared_ptr<const RankedImages> smallRanking()
{
    using enum Correctness;
    ScoreSet birds{.id = 7,
                   .name = "birds",
                   .vocabulary = {.classes = {"2.Wren", "1.Zebra_Finch"},
                                  .familiarity = {Familiarity::Seen, Familiarity::Unseen},
                                  .attributes = {"red", "blue"}}};
    birds.append({{.id = 1,
                   .name = "d",
                   .confidence = 0.9,
                   .trueClass = 0,
                   .predictedClass = 1,
                   .topAttributes = {0},
                   .split = Split::Test,
                   .correctness = Wrong},
                  {.id = 2,
                   .name = "a",
                   .confidence = 0.7,
                   .trueClass = 0,
                   .predictedClass = 0,
                   .topAttributes = {1},
                   .split = Split::Train,
                   .correctness = Right}});
    birds.append({{.id = 3,
                   .name = "B",
                   .confidence = 0.6,
                   .trueClass = 1,
                   .predictedClass = 1,
                   .topAttributes = {1},
                   .split = Split::Test,
                   .correctness = Right},
                  {.id = 4,
                   .name = "c",
                   .confidence = 0,
                   .trueClass = 1,
                   .predictedClass = 0,
                   .topAttributes = {0},
                   .split = Split::Validation,
                   .correctness = Wrong},
                  {.id = 5, .name = "e", .error = "empty", .trueClass = 0, .split = Split::Test}});
    ScoreSet walls{.id = 8,
                   .name = "walls",
                   .ood = true,
                   .vocabulary = {.classes = {"1.Zebra_Finch", "2.Wren"},
                                  .familiarity = {Familiarity::Unseen, Familiarity::Seen}}};
    walls.append({{.id = 1, .name = "x", .confidence = 0.705, .predictedClass = 1},
                  {.id = 2, .name = "y", .confidence = 0.5, .predictedClass = 0}});
    return std::make_shared<const RankedImages>(rankImages({birds, walls}));
}

FilterContext context()
{
    return {.tau = 0.7, .hasTag = [](const ScoreSet&, const ScoredImage& image, const std::string& tag) {
                return image.name == tag;
            }};
}

/// On all splits, unless it asks for the training images.
Filter widened(Filter filter)
{
    filter.split = filter.split == SplitChoice::Test ? SplitChoice::Any : filter.split;
    return filter;
}

Listing listingOf(const Filter& filter, Sorting sorting = {})
{
    const std::shared_ptr<const RankedImages> ranking = smallRanking();
    return makeListing(ranking, Matcher(*ranking, widened(filter), context()), sorting);
}

std::string names(const Filter& filter, Sorting sorting = {})
{
    const Listing listing = listingOf(filter, sorting);
    std::string text;
    for (std::size_t position = 0; position < listing.size(); ++position) {
        text += listing.at(position).image->name;
    }
    return text;
}

} // namespace

class TestBrowsing : public QObject
{
    Q_OBJECT

private slots:
    void eachCriterionNarrows()
    {
        QCOMPARE(names({}), "dxaByce");
        QCOMPARE(names({.confidence = {.low = 0.6, .high = 0.7}}), "a");
        QCOMPARE(names({.confidence = {.low = 0, .high = 0.5}}), "yc");
        QCOMPARE(names({.verdict = VerdictChoice::Accepted}), "dxa");
        QCOMPARE(names({.verdict = VerdictChoice::Rejected}), "Byc");
        QCOMPARE(names({.verdict = VerdictChoice::NearTau}), "xa");
        QCOMPARE(names({.outcome = OutcomeChoice::Right}), "aB");
        QCOMPARE(names({.verdict = VerdictChoice::Accepted, .outcome = OutcomeChoice::Wrong}), "d");
        QCOMPARE(names({.outcome = OutcomeChoice::Unreadable}), "e");
        QCOMPARE(names({.familiarity = FamiliarityChoice::Unseen}), "Bc");
        QCOMPARE(names({.split = SplitChoice::Train}), "xayc");
        QCOMPARE(names({.role = RoleChoice::Ood}), "xy");
        QCOMPARE(names({.set = "birds"}), "daBce");
        QCOMPARE(names({.trueClass = "2.Wren"}), "dae");
        QCOMPARE(names({.predictedClass = "2.Wren"}), "xac");
        QCOMPARE(names({.predictedClass = "Dodo"}), "");
        QCOMPARE(names({.topAttribute = "blue"}), "aB");
        QCOMPARE(names({.name = "b"}), "B");
        QCOMPARE(names({.tag = "y"}), "y");
    }

    void sortsByAnyColumnAndThenByConfidence()
    {
        QCOMPARE(names({}, {.descending = false}), "cyBaxde");
        QCOMPARE(names({}, {.key = SortKey::Name, .descending = false}), "Bacdexy");
        // By readable name, so Wren comes before Zebra Finch.
        QCOMPARE(names({}, {.key = SortKey::PredictedClass, .descending = false}), "exacdBy");
        QCOMPARE(names({}, {.key = SortKey::Outcome}), "dcaBxye");
    }

    void findsTauAndImagesInTheOrder()
    {
        QCOMPARE(listingOf({}).placeOf(0.7), 3U);
        QCOMPARE(listingOf({}, {.descending = false}).placeOf(0.6), 2U);
        QCOMPARE(listingOf({}, {.key = SortKey::Name}).placeOf(0.7), std::nullopt);
        const ImageKey x = listingOf({}).keyAt(1);
        QCOMPARE(listingOf({.role = RoleChoice::Ood}).positionOf(x), 0U);
        QCOMPARE(listingOf({.set = "birds"}).positionOf(x), std::nullopt);
    }

    void plotsKeepTheOtherSideToCompareWith()
    {
        const auto sizes = [](const Filter& filter) {
            const Analysis analysis = analyse(smallRanking(), widened(filter), context());
            return std::pair(analysis.inDistribution.size(), analysis.pooledOod.size());
        };
        QCOMPARE(sizes({}), std::pair(4UL, 2UL));
        QCOMPARE(sizes({.familiarity = FamiliarityChoice::Unseen}), std::pair(2UL, 2UL));
        QCOMPARE(sizes({.set = "walls"}), std::pair(4UL, 2UL));
        QCOMPARE(sizes({.verdict = VerdictChoice::Accepted}), std::pair(2UL, 1UL));
        QCOMPARE(sizes({.predictedClass = "2.Wren"}), std::pair(2UL, 1UL));
    }

    void summarisesClasses()
    {
        QCOMPARE(analyse(smallRanking()).leftOut.trainingSplit, 2U);
        const Analysis analysis = analyse(smallRanking(), widened({}));
        QCOMPARE(analysis.included.trainingSplit, 2U);
        const ClassSummary& wren = analysis.classes.at(0);
        QCOMPARE(analysis.ranking->classes[wren.index], "2.Wren");
        QCOMPARE(wren.count, 2U);
        QCOMPARE(wren.accuracy, 0.5);
        QCOMPARE(wren.meanConfidence, 0.8);
        QCOMPARE(analysis.ranking->classes[wren.mistakenFor], "1.Zebra_Finch");
    }
};

APN_TEST(TestBrowsing, QCoreApplication)
#include "test_browsing.moc"
