#include "core/diagnosis/discriminant.h"
#include "core/diagnosis/suspects.h"
#include "tests/support/test_main.h"

#include <numeric>
#include <random>

using namespace apn;

namespace {

/// Clouds around a large common mean. Row i is of cloud i modulo their number.
Embeddings cloudsOf(std::size_t count, std::size_t clouds, std::size_t width, float spread)
{
    std::mt19937 random(count);
    std::normal_distribution<float> normal;
    Matrix centres = Matrix::zeros(clouds, width);
    std::ranges::generate(centres.values, [&] { return 3 + normal(random); });
    Matrix vectors = Matrix::zeros(count, width);
    for (std::size_t place = 0; place < vectors.values.size(); ++place) {
        vectors.values[place] = centres.values[place % centres.values.size()] + (spread * normal(random));
    }
    return Embeddings::of(vectors);
}

std::vector<std::int32_t> labelsInTurn(std::size_t count, std::size_t classes)
{
    std::vector<std::int32_t> labels(count);
    std::ranges::generate(labels, [&, row = std::size_t{0}]() mutable { return row++ % classes; });
    return labels;
}

std::vector<Suspicion> withoutOpinions(const Embeddings& rows, std::span<const std::int32_t> labels,
                                       const Job& job = {})
{
    return suspectLabels(rows, labels, std::vector<std::optional<Opinion>>(labels.size()), job);
}

bool isSuspect(const Suspicion& suspicion)
{
    return suspicion.score > 0.5F;
}

} // namespace

class TestSuspects : public QObject
{
    Q_OBJECT

private slots:
    void anOpinionRanksByItsMargin()
    {
        const std::array probabilities{0.7F, 0.1F, 0.2F};
        const Suspicion agreed = suspicionOf(Opinion::of(probabilities, 0));
        const Suspicion doubted = suspicionOf(Opinion::of(probabilities, 1));
        QCOMPARE(agreed.suggested, 2);
        QCOMPARE(doubted.suggested, 0);
        QVERIFY(agreed.score < doubted.score && !isSuspect(doubted));
        QCOMPARE(suspicionOf(Opinion::of(std::array{0.0F, 1.0F}, 0)).score, 1.0F);
        QCOMPARE(Opinion::of(std::array{1.0F, 0.0F}, 0).rival, 1);
    }

    void flippedLabelsAreTheSuspects_data()
    {
        QTest::addColumn<std::size_t>("count");
        QTest::addColumn<std::size_t>("classes");
        QTest::addColumn<std::size_t>("width");
        const auto add = [](const char* name, std::size_t count, std::size_t classes, std::size_t width) {
            QTest::newRow(name) << count << classes << width;
        };
        add("a few dozen rows", 36, 2, 64);
        add("wider than is kept", 120, 5, 600);
        add("many classes", 2400, 120, 64);
        add("more rows than teach", 42'000, 3, 32);
    }

    void flippedLabelsAreTheSuspects()
    {
        QFETCH(const std::size_t, count);
        QFETCH(const std::size_t, classes);
        QFETCH(const std::size_t, width);
        const Embeddings rows = cloudsOf(count, classes, width, 0.5F);
        std::vector truth = labelsInTurn(count, classes);
        std::ranges::transform(truth, truth.begin(), [](std::int32_t label) { return (3 * label) + 1; });
        std::vector labels = truth;
        for (std::size_t row = 0; row + 1 < count; row += 11) {
            labels[row] = truth[row + 1];
        }
        const std::vector suspicions = withoutOpinions(rows, labels);
        for (std::size_t row = 0; row < count; ++row) {
            QCOMPARE(isSuspect(suspicions[row]), labels[row] != truth[row]);
            QCOMPARE(suspicions[row].suggested == truth[row], labels[row] != truth[row]);
            QCOMPARE_NE(suspicions[row].suggested, labels[row]);
        }
    }

    void aTeacherIsJudgedAsIfLeftOut()
    {
        const Embeddings rows = cloudsOf(90, 3, 40, 1);
        const std::vector labels = labelsInTurn(90, 4);
        std::vector<std::size_t> teachers(90);
        std::iota(teachers.begin(), teachers.end(), 0);
        Discriminant with(rows, teachers, labels, {});
        with.fit(std::vector(90, 1.0F), {});
        Discriminant without(rows, std::span(teachers).subspan(1), labels, {});
        without.fit(std::vector(89, 1.0F), {});
        const Matrix updated = with.fitsOfTeachers(0, 1);
        const Matrix refitted = without.fitsOfOthers(std::span(teachers).first(1));
        for (std::size_t index = 0; index < 4; ++index) {
            // The ridge and the usual distance are those of all the teachers.
            QCOMPARE_LT(std::abs(updated.values[index] - refitted.values[index]), 0.02F);
        }
    }

    void classesOfOneAreNotSuspectForThat()
    {
        const Embeddings rows = cloudsOf(200, 4, 64, 1);
        std::vector labels = labelsInTurn(200, 4);
        std::iota(labels.begin(), labels.begin() + 10, 4);
        labels[100] = 1;
        const std::vector suspicions = withoutOpinions(rows, labels);
        QCOMPARE(std::ranges::max_element(suspicions, {}, &Suspicion::score) - suspicions.begin(), 100);
        QVERIFY(std::ranges::none_of(std::span(suspicions).first(10), isSuspect));
    }

    void neighboursSpeakForClassesOfManyLooks()
    {
        std::vector labels = labelsInTurn(1200, 2);
        for (std::size_t row = 0; row < labels.size(); row += 23) {
            labels[row] = 1 - labels[row];
        }
        const std::vector suspicions = withoutOpinions(cloudsOf(1200, 60, 12, 0.2F), labels);
        for (std::size_t row = 0; row < labels.size(); ++row) {
            QCOMPARE(isSuspect(suspicions[row]), row % 23 == 0);
        }
    }

    void anOpinionCountsAsFarAsItIsGood()
    {
        std::vector labels = labelsInTurn(600, 3);
        const auto opinionsFrom = [&](const auto& choice) {
            std::vector<std::optional<Opinion>> opinions(labels.size());
            for (std::size_t row = 0; row < 300; ++row) {
                std::array probabilities{0.01F, 0.01F, 0.01F};
                probabilities[choice(row) % 3] = 0.98F;
                opinions[row] = Opinion::of(probabilities, labels[row]);
            }
            return opinions;
        };
        labels[0] = 1;
        const std::vector helped =
            suspectLabels(cloudsOf(600, 3, 32, 5), labels, opinionsFrom(std::identity()));
        QCOMPARE(std::ranges::max_element(helped, {}, &Suspicion::score) - helped.begin(), 0);
        QCOMPARE(helped[0].suggested, 0);

        const std::vector misled = suspectLabels(cloudsOf(600, 3, 32, 1), labels,
                                                 opinionsFrom([](std::size_t row) { return 1 + (row / 3); }));
        QVERIFY(isSuspect(misled[0]));
        QCOMPARE(std::ranges::count_if(misled, isSuspect), 1);
    }

    void rowsThatSayNothingAccuseNoOne()
    {
        for (const std::size_t count : {2U, 3U, 40U}) {
            const std::vector suspicions =
                withoutOpinions(Embeddings::of(Matrix::zeros(count, 8)), labelsInTurn(count, 2));
            QVERIFY(std::ranges::all_of(suspicions, [](const Suspicion& each) { return each.score < 0.5F; }));
        }
    }

    void itRepeatsReportsAndStops()
    {
        const Embeddings rows = cloudsOf(200, 4, 600, 4);
        const std::vector labels = labelsInTurn(200, 4);
        Progress last;
        const std::vector first =
            withoutOpinions(rows, labels, {.onProgress = [&](const Progress& now) { last = now; }});
        QVERIFY(last.total > 0 && last.done == last.total);
        QVERIFY(std::ranges::equal(first, withoutOpinions(rows, labels), {}, &Suspicion::score,
                                   &Suspicion::score));

        std::stop_source source;
        const Job job{.stop = source.get_token(),
                      .onProgress = [&](const Progress&) { source.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, withoutOpinions(rows, labels, job));
    }
};

APN_TEST(TestSuspects, QCoreApplication)
#include "test_suspects.moc"
