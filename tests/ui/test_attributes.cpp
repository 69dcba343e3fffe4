#include "tests/support/test_main.h"
#include "tests/support/window_fixture.h"
#include "ui/state/inspect/attribute_table_model.h"
#include "ui/widgets/inspect/heatmap_panel.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QTableView>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

QStringList shownNames(const QTableView* table)
{
    QStringList names;
    for (int row = 0; row < table->model()->rowCount(); ++row) {
        names.append(table->model()
                         ->index(row, AttributeTableModel::NameColumn)
                         .data()
                         .toString()
                         .remove(u"Patch color: "_s));
    }
    return names;
}

void clickRow(const QTableView* table, int row)
{
    QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                      table->visualRect(table->model()->index(row, 1)).center());
}

} // namespace

class TestAttributes : public QObject
{
    Q_OBJECT

private slots:
    void listsEveryAttributeByConfidenceAndSortsByHeader()
    {
        WindowFixture app;
        const auto* table = app.find<QTableView>("attributeTable");
        const QAbstractItemModelTester tester(app.find<AttributeTableModel>());
        app.open(u"red.png"_s, plantedImage(red));
        QCOMPARE(shownNames(table).size(), ToyAttributeCount);
        QCOMPARE(shownNames(table).first(2), (QStringList{u"red"_s, u"yellow"_s}));
        app.open(u"blue.png"_s, plantedImage(blue));
        QCOMPARE(shownNames(table).first(), u"blue");

        const QHeaderView* header = table->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionPosition(1) + 30, 5});
        QCOMPARE(shownNames(table), u"=<b>1</b>&2 blue green red yellow"_s.split(u' '));
    }

    void selectingARowShowsItsHeatmap()
    {
        WindowFixture app;
        app.scratch.write(u"2.png"_s, plantedImage(green));
        app.open(u"1.png"_s, plantedImage(red));
        const auto* table = app.find<QTableView>("attributeTable");
        clickRow(table, 0);
        VERIFY_CONTAINS(app.text("photoCaption"), u"Patch color: red · rank 1");
        app.press(Qt::Key_Down);
        QCOMPARE(app.state.heatmaps.selectedAttribute(), Yellow);
        app.press(Qt::Key_Up);

        // The attribute stays selected in the next image, where it has another row.
        app.press(Qt::Key_Right);
        app.settle();
        QCOMPARE(app.state.heatmaps.selectedAttribute(), Red);
        QCOMPARE(table->selectionModel()->selectedRows(1).at(0).data(), u"Patch color: red"_s);

        QTest::mouseClick(app.find<HeatmapPanel>(), Qt::LeftButton);
        QCOMPARE(table->selectionModel()->selectedRows(1).at(0).data(), u"Patch color: green"_s);
        app.press(Qt::Key_Escape);
        QVERIFY(!table->selectionModel()->hasSelection());
    }

    void searchesForWordsInAnyOrder()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        const auto* table = app.find<QTableView>("attributeTable");
        const auto search = [&](const QString& words) {
            app.press(Qt::Key_F, Qt::ControlModifier);
            QTest::keyClicks(QApplication::focusWidget(), words);
            return shownNames(table);
        };
        QCOMPARE(search(u"(.*"_s), QStringList());
        QCOMPARE(search(u"color::blue"_s), QStringList{u"blue"_s});
        QCOMPARE(search(u"GREEN patch"_s), QStringList{u"green"_s});
        app.press(Qt::Key_Return);
        QCOMPARE(app.state.heatmaps.selectedAttribute(), Green);
        search(u"blue"_s);
        QCOMPARE(app.state.heatmaps.selectedAttribute(), Green);
    }

    void copiesRowsAsTextThatStaysText()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        app.press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text().count(u'\n'), 1 + ToyAttributeCount);
        VERIFY_CONTAINS(QApplication::clipboard()->text(), u"\t'=<b>1</b>&2\t'=<b>1</b>&2\t0.500000\n");
        VERIFY_CONTAINS(app.find<AttributeTableModel>()->index(Awkward, 1).data(Qt::ToolTipRole).toString(),
                        u"=&lt;b&gt;1&lt;/b&gt;&amp;2");

        clickRow(app.find<QTableView>("attributeTable"), 0);
        app.press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(),
                 u"rank\tattribute\tname\tconfidence\n1\tPatch color: red\thas_patch_color::red\t%1\n"_s.arg(
                     app.state.threshold.imageConfidence().value_or(0), 0, 'f', 6));
    }
};

APN_TEST(TestAttributes, QApplication)
#include "test_attributes.moc"
