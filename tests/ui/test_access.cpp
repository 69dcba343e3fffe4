// The window for those who use a keyboard, a screen reader or another language.

#include "core/model_files/model_file.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"
#include "ui/widgets/common/controls.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QMenuBar>
#include <QTextBrowser>
#include <QToolButton>
#include <QTranslator>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// Marks each text that is offered for translation.
class MarkingTranslator : public QTranslator
{
public:
    bool isEmpty() const override { return false; }
    QString translate(const char* /*context*/, const char* text, const char* /*comment*/,
                      int /*count*/) const override
    {
        return QString::fromUtf8(text) + u'§';
    }
};

/// With two sets open, and a dialog of each kind.
void openEverything(WindowFixture& app)
{
    app.openPath(writeThings(app.scratch));
    app.openPath(writeWalls(app.scratch));
    for (QAction* action : app.window.findChildren<QAction*>()) {
        static const QStringList openers =
            u"Explanation…|Reliability Diagram…|Table of Metrics…|Remembered Figures…|Model Cards…|Compare Methods…|Train on Your Data…|Import a Classifier…|Teach an Attribute…|Describe a New Class…|Keys"_s
                .split(u'|');
        if (openers.contains(action->text().remove(u'&').remove(u'§'))) {
            action->trigger();
        }
    }
    writeModel(app.scratch.path(u"other.safetensors"_s), toyModel());
    app.compareWith(app.scratch.path(u"other.safetensors"_s));
    app.settle();
}

/// Those of the window and its dialogs, but for Qt's standard buttons.
QList<QWidget*> allControls(const WindowFixture& app)
{
    QList<QWidget*> controls = controlsIn(app.window);
    for (const QDialog* dialog : app.window.findChildren<QDialog*>()) {
        controls += controlsIn(*dialog);
    }
    controls.removeIf([](QWidget* control) {
        const auto* box = qobject_cast<QDialogButtonBox*>(control->parent());
        return control->objectName().contains(u"qt_") || control->inherits("QTabBar") ||
               (box != nullptr &&
                box->standardButton(qobject_cast<QAbstractButton*>(control)) != QDialogButtonBox::NoButton);
    });
    return controls;
}

QString describe(QWidget* control)
{
    return u"%1 in %2 (%3%4)"_s.arg(control->metaObject()->className(),
                                    control->parent()->metaObject()->className(), control->objectName(),
                                    accessibleNameOf(*control));
}

/// Every entry of the menu bar, at any depth, as it is when its menu opens.
QList<QAction*> menuEntries(const WindowFixture& app)
{
    QList<QAction*> entries = app.window.menuBar()->actions();
    QSet<QMenu*> opened;
    for (qsizetype index = 0; index < entries.size(); ++index) {
        QMenu* menu = entries[index]->menu();
        // An entry of a menu that is filled twice would be deleted.
        if (menu != nullptr && !opened.contains(menu) &&
            menu->parentWidget()->parentWidget() != app.find<QMenu>("panelMenu")) {
            opened.insert(menu);
            emit menu->aboutToShow();
            entries += menu->actions();
        }
    }
    return entries;
}

QAction* entryOf(QMenu* menu, const QStringList& path)
{
    QAction* found = nullptr;
    for (const QString& text : path) {
        emit menu->aboutToShow();
        const QList<QAction*> actions = menu->actions();
        const auto match = std::ranges::find(
            actions, text, [](const QAction* action) { return action->text().remove(u'&'); });
        if (match == actions.end()) {
            throw std::logic_error("there is no entry " + text.toStdString());
        }
        found = *match;
        menu = found->menu();
    }
    return found;
}

} // namespace

#define VERIFY_NONE(faults) QVERIFY2((faults).isEmpty(), (faults).join(u"; ").toUtf8().constData())

class TestAccess : public QObject
{
    Q_OBJECT

private slots:
    void everyControlHasATooltipANameAndAKey()
    {
        WindowFixture app(recalibratedToyModel());
        openEverything(app);
        QCOMPARE(app.window.findChildren<QDialog*>().size(), 13);
        QStringList faults;
        for (QWidget* control : allControls(app)) {
            if (control->toolTip().isEmpty()) {
                faults.append(u"no tooltip: " + describe(control));
            }
            const auto* box = qobject_cast<QComboBox*>(control);
            if (accessibleNameOf(*control).isEmpty() || (box != nullptr && box->accessibleName().isEmpty())) {
                faults.append(u"no name: " + describe(control));
            }
            const auto* button = qobject_cast<QToolButton*>(control);
            const bool hasKey = button != nullptr && button->defaultAction() != nullptr &&
                                !button->defaultAction()->shortcut().isEmpty();
            if ((control->focusPolicy() & Qt::TabFocus) == 0 && !hasKey) {
                faults.append(u"no key: " + describe(control));
            }
        }
        VERIFY_NONE(faults);
    }

    void everyKeyIsInAMenuAndMeansOneThing()
    {
        WindowFixture app(recalibratedToyModel());
        app.openPath(writeThings(app.scratch));
        const QList<QAction*> entries = menuEntries(app);
        QStringList faults;
        QSet<QKeySequence> keys;
        for (const QAction* action : app.window.findChildren<QAction*>() + app.window.menuBar()->actions()) {
            const bool isTitle = app.window.menuBar()->actions().contains(action);
            const QKeySequence key = isTitle ? QKeySequence::mnemonic(action->text()) : action->shortcut();
            if (key.isEmpty()) {
                continue;
            }
            if (!entries.contains(action) || (keys.contains(key) && !isTitle)) {
                faults.append(action->text());
            }
            keys.insert(key);
        }
        VERIFY_NONE(faults);
        QCOMPARE_GT(keys.size(), 30);
    }

    void thePanelsMenuWorksEveryKindOfControl()
    {
        WindowFixture app;
        app.openPath(writeThings(app.scratch));
        auto* panels = app.find<QMenu>("panelMenu");
        entryOf(panels, {u"Toolbar"_s, u"Colour map"_s, u"Magma"_s})->trigger();
        QCOMPARE(app.state.heatmaps.style().colours, ColourMap::Magma);
        entryOf(panels, {u"Reliability"_s, u"Go to: Number of bins"_s})->trigger();
        QCOMPARE(QApplication::focusWidget(), app.find<QWidget>("binCount"));
        entryOf(panels, {u"Browser"_s, u"Table"_s})->trigger();
        QVERIFY(app.state.keeper.isTableView());
        entryOf(panels, {u"Browser"_s, u"things: role"_s, u"OOD set"_s})->trigger();
        QVERIFY(app.state.openSets.sets().front().source.set.ood);
        entryOf(panels, {u"Browser"_s, u"things: more"_s, u"Close"_s})->trigger();
        QVERIFY(app.state.openSets.sets().empty());
    }

    void everyLabelOfAControlOrMenuIsTranslatable()
    {
        MarkingTranslator translator;
        QVERIFY(QApplication::installTranslator(&translator));
        WindowFixture app(recalibratedToyModel());
        openEverything(app);
        QStringList texts;
        for (QWidget* control : allControls(app)) {
            if (!control->toolTip().contains(u"<tt>--")) { // the command line's own help
                texts << control->toolTip();
            }
            texts << accessibleNameOf(*control);
        }
        for (const QAction* entry : menuEntries(app)) {
            const auto* menu = qobject_cast<QMenu*>(entry->parent());
            const bool isUsersOwn =
                menu != nullptr &&
                (menu->objectName().endsWith(u"Model") || menu->objectName() == u"recentMenu" ||
                 menu->objectName() == u"sampleMenu" || menu->parent() == app.find<QMenu>("panelMenu") ||
                 entry->menu() != nullptr);
            texts << (isUsersOwn ? QString() : entry->text());
        }
        QCOMPARE_GT(texts.size(), 400);
        texts.removeIf([](const QString& text) { return text.isEmpty() || text.contains(u'§'); });
        VERIFY_NONE(texts);
    }

    void theManualOpensAndEachOfItsLinksLeadsSomewhere()
    {
        const WindowFixture app;
        app.action(u"Manual"_s)->trigger();
        auto* manual = app.find<QTextBrowser>("manual");
        QList<QUrl> pages{manual->source()};
        QSet<QUrl> anchors;
        QSet<QUrl> wanted;
        for (qsizetype index = 0; index < pages.size(); ++index) {
            const QUrl page = pages[index];
            manual->setSource(page);
            for (const QTextFormat& format : manual->document()->allFormats()) {
                const QTextCharFormat text = format.toCharFormat();
                for (const QString& name : text.anchorNames()) {
                    anchors.insert(page.resolved(QUrl(u'#' + name)));
                }
                const QUrl link = page.resolved(
                    QUrl(text.isImageFormat() ? text.toImageFormat().name() : text.anchorHref()));
                if (link.scheme() != u"qrc") {
                    continue;
                }
                QVERIFY2(QFile::exists(u':' + link.path()), qPrintable(page.path() + u" has " + link.path()));
                if (link.hasFragment()) {
                    wanted.insert(link);
                }
                if (const QUrl target = link.adjusted(QUrl::RemoveFragment);
                    target.path().endsWith(u".md") && !pages.contains(target)) {
                    pages.append(target);
                }
            }
        }
        QVERIFY(pages.contains(QUrl(u"qrc:/docs/tutorial.md"_s)));
        QCOMPARE(QUrl::toStringList((wanted - anchors).values()).join(u' '), QString());
    }
};

APN_TEST(TestAccess, QApplication)
#include "test_access.moc"
