#include "core/model_files/model_file.h"
#include "core/reporting/caveats.h"
#include "tests/support/program.h"
#include "tests/support/rough_classifier.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"

#include <QAction>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

class TestFastScoring : public QObject
{
    Q_OBJECT

private slots:
    void switchingItOffBringsExactScoresBack()
    {
        WindowFixture fixture(
            toyModel(), nullptr, {}, WindowFixture::Start::ForTests,
            [](std::shared_ptr<const Model> model, const Device&, const Job&) -> std::unique_ptr<Classifier> {
                return std::make_unique<RoughClassifier>(std::move(model), 0.001F);
            });
        const auto source = [&] { return fixture.state.openSets.sets().front().source; };
        const auto toggle = [&] {
            fixture.action(u"Score Faster, With Fewer Bits"_s)->trigger();
            fixture.settle();
        };
        toggle();
        fixture.openPath(writeColourFolders(fixture.scratch, u"colours"_s, {10, 10}));
        VERIFY_CONTAINS(QString::fromStdString(briefOf(caveatsOn(source()))), u"scored with fewer bits");

        const QString table = fixture.scratch.path(u"fast.csv"_s);
        VERIFY_CONTAINS(runProgram({u"export"_s, source().runPath, u"-o"_s, table}).messages,
                        u"--precision fast");

        toggle();
        QCOMPARE(source().set.size(), 20U);
        QCOMPARE(source().precisions, std::set<std::string>{"float32"});
        const QString exact = source().runPath;
        toggle();
        QCOMPARE(source().runPath, exact);
    }

    void anExactRunServesFastToo()
    {
        const Scratch scratch;
        const QString model = scratch.path(u"toy.safetensors"_s);
        writeModel(model, toyModel());
        const QString run = scratch.path(u"a.apnrun"_s);
        const auto score = [&](const QString& precision) {
            return runProgram({u"score"_s, scratch.path(u"colours"_s), u"-o"_s, run, u"--model"_s, model,
                               u"--device"_s, u"cpu"_s, u"--precision"_s, precision});
        };
        writeColourFolders(scratch, u"colours"_s, {10, 10});
        VERIFY_CONTAINS(score(u"float32"_s).output, u"20 scored");
        VERIFY_CONTAINS(score(u"fast"_s).output, u"20 kept from before");
        QCOMPARE(score(u"int4"_s).status, 2);
    }
};

APN_TEST(TestFastScoring, QApplication)
#include "test_fast_scoring.moc"
