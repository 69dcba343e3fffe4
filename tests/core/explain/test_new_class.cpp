#include "core/explain/new_class.h"
#include "core/model/classification.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"

using namespace apn;
using namespace apn::test;

namespace {

/// Three classes of unit length, over attributes of different ranges. None has the last attribute.
ClassTable knownClasses()
{
    return {
        .names = {"001.One", "Two", "Three"},
        .attributes = {.rows = 4, .columns = 3, .values = {1, 0, -0.6F, 0, 0.8F, 0, 0, 0.6F, 0.8F, 0, 0, 0}},
        .seen = {true, true, true}};
}

std::size_t predicted(const std::vector<float>& scores, const ClassTable& classes)
{
    return rankClasses(softmax(classLogits(scores, classes)), classes).front();
}

} // namespace

class TestNewClass : public QObject
{
    Q_OBJECT

private slots:
    void aCopyOfAClassHasItsColumnAndLeavesTheOthers()
    {
        const ClassTable known = knownClasses();
        const ClassDescriber describer(known);
        const ClassTable table = describer.withClass("Copy", describer.ofClass(1));
        QCOMPARE(table.names.back(), "Copy");
        QCOMPARE(table.seen, (std::vector{true, true, true, false}));
        for (std::size_t row = 0; row < known.attributes.rows; ++row) {
            VERIFY_CLOSE(table.attributes.at(row, 3), known.attributes.at(row, 1), 1e-6);
            QVERIFY(std::ranges::equal(table.attributes.row(row).first(3), known.attributes.row(row)));
        }
    }

    void anAttributeThatNoClassHasCanBeGiven()
    {
        const ClassDescriber describer(knownClasses());
        ClassDescription description = describer.typical();
        description.back() = 1;
        const ClassTable table = describer.withClass("New", description);
        QCOMPARE(predicted({1, 0, 0, 5}, table), 3U);
        QCOMPARE(predicted({5, 0, 0, 0}, table), 0U);
    }

    void examplesAreRecognisedAndTheKnownClassesStillAre()
    {
        const ClassDescriber describer(knownClasses());
        const std::vector<std::vector<float>> examples{{4, 3, 0, 1}, {3, 4, 0.5F, 2}};
        const ClassTable table = describer.withClass("New", describer.ofExamples(examples));
        QCOMPARE(predicted(examples[0], table), 3U);
        QCOMPARE(predicted(examples[1], table), 3U);
        QCOMPARE(predicted({5, 0, 0, 0}, table), 0U);
        QCOMPARE(predicted({0, 4, 3, 0}, table), 1U);
    }

    void aNameMustBeNew()
    {
        const ClassDescriber describer(knownClasses());
        VERIFY_CONTAINS(errorOf([&] { describer.requireNewName("one"); }), u"already has the class One");
        VERIFY_CONTAINS(errorOf([&] { describer.requireNewName(" "); }), u"no name");
        QCOMPARE(errorOf([&] { describer.requireNewName("Four"); }), QString());
    }
};

APN_TEST(TestNewClass, QCoreApplication)
#include "test_new_class.moc"
