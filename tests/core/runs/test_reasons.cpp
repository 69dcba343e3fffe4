#include "core/explain/class_evidence.h"
#include "core/explain/deletion.h"
#include "core/explain/what_if.h"
#include "core/model_files/classifiers.h"
#include "core/model_files/model_file.h"
#include "core/model_files/model_hash.h"
#include "core/network/fitting/reference_fitting.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_model.h"

#include <numeric>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// Grey, with the colour in the cell at row 2, column 5.
RgbImage photoOf(QRgb colour)
{
    return patchImage({.width = 256, .height = 256}, {174, 78, 34, 34}, colour);
}

Explanation explained(const Model& model, const RgbImage& photo)
{
    return openClassifier(std::make_shared<const Model>(model))->explain(photo);
}

} // namespace

class TestReasons : public QObject
{
    Q_OBJECT

private slots:
    void everyScoreFollowsItsDefinition()
    {
        const Explanation explanation = explained(recalibratedToyModel(), photoOf(red));
        const auto value = [&](Score score) { return explanation.score(score).value_or(-99); };
        // The logits are 4, 0 and 0: the grey cells win the maximum for the other colours.
        const double sum = std::exp(4.0) + 2;
        VERIFY_CLOSE(value(Score::MaxLogit), 4.0, 1e-3);
        VERIFY_CLOSE(value(Score::Energy), -std::log(sum), 1e-3);
        VERIFY_CLOSE(value(Score::MaxSoftmax), std::exp(4.0) / sum, 1e-4);
        VERIFY_CLOSE(value(Score::Entropy), std::log(sum) - (4 * std::exp(4.0) / sum), 1e-3);
        VERIFY_CLOSE(value(Score::Temperature), std::exp(2.0) / (std::exp(2.0) + 2), 1e-3);
        VERIFY_CLOSE(value(Score::Chance), explanation.confidence() - 0.5, 1e-6);

        const double own = explanation.output.embedding[0];
        const double other = explanation.output.embedding[1];
        VERIFY_CLOSE(own, (48 * (128 / 255.0) / 49) + (1.0 / 49), 0.01);
        const double distance = std::hypot(own - 0.6, other - 0.5, other - 0.5);
        VERIFY_CLOSE(value(Score::Mahalanobis), distance, 1e-4);
        VERIFY_CLOSE(value(Score::Centroid), std::exp(-distance * distance), 1e-4);
        VERIFY_CLOSE(value(Score::Neighbour),
                     std::sqrt(2 - (2 * ((0.8 * own) + (0.6 * other)) / std::hypot(own, other, other))),
                     1e-4);
        QVERIFY(!explained(toyModel(), photoOf(red)).score(Score::Chance));
    }

    void mahalanobisDiscountsWhatVariesWithinClasses()
    {
        const Matrix features{.rows = 4, .columns = 2, .values = {-10, 1, 10, 1, 50, 2, 50, 4}};
        const Reference reference = fitReference(features, {7, 7, 3, 3}).value_or(Reference());
        QCOMPARE(reference.spread, 50.5);

        // The variances are 50 and 0.5, and each gains a hundredth of their mean.
        VERIFY_CLOSE(distancesFrom(reference, std::vector{20.0F, 2.0F}).mahalanobis,
                     std::sqrt((400 / 50.2525) + (1 / 0.7525)), 1e-5);
        QVERIFY(!fitReference(features, {0, 1, 2, 3}));
    }

    void contributionsAddUpToTheDifferenceOfLogits()
    {
        for (const Pooling pooling : {Pooling::Average, Pooling::Attention}) {
            Model model = toyModel();
            model.heads.pooling = pooling;
            const Explanation explanation = explained(model, photoOf(red));
            const std::vector<Contribution> terms = contributions(explanation, model.classes, 0, 1);
            VERIFY_CLOSE(terms[0].value() + terms[1].value(),
                         std::log(explanation.classProbabilities[0] / explanation.classProbabilities[1]),
                         1e-6);
            QCOMPARE(terms[0].attribute, std::size_t{Red});
            const Heatmap map = contributionMap(explanation, terms[0]);
            QCOMPARE(map.peak(), (Cell{.row = 2, .column = 5}));
            VERIFY_CLOSE(std::reduce(map.cells.values.begin(), map.cells.values.end()) / 49, terms[0].value(),
                         1e-5);
            if (pooling == Pooling::Attention) {
                // Red looks at the patch alone, and green at the grey cells, which are its best.
                VERIFY_CLOSE(terms[0].score, 2.0, 0.01);
                VERIFY_CLOSE(terms[1].score, 0.0, 0.01);
            } else {
                // A lack of green speaks for red too.
                QVERIFY(terms[0].score < 0.1 && terms[1].score < 0 && terms[1].value() > 0);
            }
            QCOMPARE(usualRival(explanation, 1), 1U);
            QCOMPARE(usualRival(explanation, 0), explanation.runnersUp(1).front());
        }
    }

    void editsChangeClassAndConfidence()
    {
        const Model model = recalibratedToyModel();
        const Explanation real = explained(model, photoOf(red));
        VERIFY_CLOSE(levelOf(real, model, Red), 0.5, 1e-3);
        const Explanation muted = withEdits(real, model, {{Red, std::nullopt}});
        QCOMPARE(muted.attributes[Red].confidence, 0.0);
        QCOMPARE(muted.confidence(), real.attributes[Yellow].confidence);
        QCOMPARE(muted.predictedClass(), 2U);
        const Explanation greened = withEdits(real, model, {{Green, 1}});
        QCOMPARE(greened.predictedClass(), 1U);
        VERIFY_CLOSE(greened.confidence(), 0.95, 1e-6);
        VERIFY_CLOSE(greened.scores[Score::Chance].value_or(0), 0.45, 1e-6);
        // Without training images to go by, the most is the image's own.
        VERIFY_CLOSE(withEdits(real, toyModel(), {{Green, 1}}).attributes[Green].confidence,
                     real.confidence(), 1e-6);
    }

    void maskingTheHottestCellsCostsMoreThanChance()
    {
        const DeletionCheck check =
            checkDeletion(cropImage(photoOf(red), toyModel().preprocessing), toyModel(),
                          openClassifier(std::make_shared<const Model>(toyModel()))->runner());
        QCOMPARE(check.steps.size(), 6U);
        VERIFY_CLOSE(check.steps[0].hottest, 0.908, 1e-3);
        QCOMPARE(check.steps[1].share, 2.0 / 49);
        // The patch reaches into the eight cells around its own, so it takes nine to hide it.
        QCOMPARE(check.steps[3].share, 10.0 / 49);
        VERIFY_CLOSE(check.steps[3].hottest, 0.5, 1e-3);
        QCOMPARE_GT(check.steps[3].random, 0.7);
        QCOMPARE_GT(check.gap(), 0.1);
    }

    void aModelFileKeepsWhatTheScoresNeed()
    {
        const Scratch scratch;
        const QString path = scratch.path(u"m.safetensors"_s);
        Model model = recalibratedToyModel();
        model.heads.pooling = Pooling::Attention;
        writeModel(path, model);
        QCOMPARE(readModel(path), model);

        Model other = model;
        other.recalibration.reset();
        QCOMPARE_NE(modelHash(other), modelHash(model));
        other.recalibration = Recalibration();
        writeModel(path, other);
        VERIFY_CONTAINS(errorOf([&] { readModel(path); }), u"its recalibration is malformed");
        other = model;
        other.classes.traits = {{ToyAttributeCount}};
        writeModel(path, other);
        VERIFY_CONTAINS(errorOf([&] { readModel(path); }), u"traits are malformed");
    }
};

APN_TEST(TestReasons, QCoreApplication)
#include "test_reasons.moc"
