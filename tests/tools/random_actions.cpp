// Uses the real window at random, on toy data in a temporary folder, with restarts, and fails if its memory
// keeps growing.
//
//   random_actions [SECONDS [SEED]]

#include "core/images/process.h"
#include "core/model_files/model_file.h"
#include "core/weights/safetensors.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"
#include "ui/widgets/common/controls.h"

#include <QApplication>
#include <QDrag>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QTest>
#include <QTimer>
#include <QToolButton>

#include <format>
#include <iostream>
#include <malloc.h>
#include <random>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace {

class RandomUser
{
public:
    explicit RandomUser(std::uint64_t seed)
        : m_random(seed)
    {
        const Scratch& scratch = m_home;
        QDir::setCurrent(scratch.path());
        qputenv("HF_HOME", scratch.path().toUtf8());
        qputenv("HF_HUB_OFFLINE", "1");
        m_app = std::make_unique<WindowFixture>(recalibratedToyModel(), &m_home);
        writeModel(scratch.path(u"other.safetensors"_s), toyModel());
        m_paths = {
            writeThings(scratch),
            writeWalls(scratch),
            writeOwnDataset(scratch),
            scratch.path(u"other.safetensors"_s),
            m_app->state.runner.modelPath(),
            scratch.write(u"both.csv"_s, "path,confidence,correct,is_ood\nred.png,0.9,1,0\nbad.jpg,0.4,,1\n"),
            scratch.write(u"red.png"_s, plantedImage(red)),
            scratch.write(u"bad.jpg"_s, "no image"),
            scratch.path(u"absent.png"_s),
            scratch.write(u"net.safetensors"_s, serializeSafetensors({.tensors = colourBackbone()})),
            scratch.write(u"theirs.safetensors"_s, serializeSafetensors({.tensors = toyCheckpoint()})),
            scratch.write(u"theirs.csv"_s, "path,confidence,correct\nred.png,0.9,1\nbad.jpg,0.4,0\n")};
    }

    void act()
    {
        QWidget* modal = QApplication::activeModalWidget();
        QList<QDialog*> dialogs = m_app->window.findChildren<QDialog*>();
        dialogs.removeIf([](const QDialog* dialog) { return !dialog->isVisible(); });
        QWidget* dialog = modal != nullptr || dialogs.isEmpty() ? modal : dialogs.back();
        if (auto* chooser = qobject_cast<QFileDialog*>(dialog)) {
            answer(*chooser);
        } else if (dialog != nullptr && below(12) == 0) {
            dialog->close();
        } else if (dialog != nullptr && (modal != nullptr || below(4) > 0)) {
            operate(*dialog);
        } else if (const int choice = below(200); choice < 8) {
            m_app->state.open({anyOf(m_paths)});
        } else if (choice < 11) {
            resize();
        } else if (choice < 12) {
            restart();
        } else if (choice < 22) {
            chooseFromCard();
        } else if (choice < 95) {
            chooseFromMenu();
        } else {
            operate(m_app->window);
        }
    }

private:
    int below(qsizetype count)
    {
        return static_cast<int>(m_random() % static_cast<std::uint64_t>(std::max<qsizetype>(count, 1)));
    }

    template <typename Value>
    Value anyOf(const QList<Value>& values)
    {
        return values.value(below(values.size()));
    }

    /// It never clicks in a file dialog, which could lead out of the temporary folder.
    void answer(QFileDialog& dialog)
    {
        const bool saves = dialog.acceptMode() == QFileDialog::AcceptSave;
        const QString output = m_home.path(u"out%1"_s.arg(below(3)));
        const QString path = saves ? QString(output + u'.' + dialog.defaultSuffix()) : anyOf(m_paths);
        if (below(4) > 0 && dialog.fileMode() == QFileDialog::ExistingFiles) {
            emit dialog.filesSelected({path});
        } else if (below(4) > 0 && dialog.fileMode() != QFileDialog::ExistingFiles) {
            emit dialog.fileSelected(saves || below(3) == 0 ? path : output);
        }
        dialog.reject();
    }

    void resize()
    {
        m_app->window.setWindowState(
            anyOf(QList{Qt::WindowNoState, Qt::WindowNoState, Qt::WindowMaximized, Qt::WindowFullScreen}));
        if (m_app->window.windowState() == Qt::WindowNoState) {
            m_app->window.resize(600 + below(2400), 400 + below(1200));
        }
    }

    /// With the last workspace, or on a path.
    void restart()
    {
        m_app->window.close();
        m_app.reset();
        m_app = std::make_unique<WindowFixture>(recalibratedToyModel(), &m_home,
                                                below(2) == 0 ? QStringList() : QStringList{anyOf(m_paths)},
                                                WindowFixture::Start::AsTheProgram);
    }

    /// Several entries in a row, so that the second meets the first one's work.
    void chooseFromCard()
    {
        for (int count = 1 + below(3); count > 0; --count) {
            if (const QToolButton* button = anyOf(m_app->window.findChildren<QToolButton*>("setMenu"))) {
                emit button->menu()->aboutToShow();
                anyOf(button->menu()->actions())->trigger();
            }
        }
    }

    void chooseFromMenu()
    {
        QAction* action = anyOf(m_app->window.menuBar()->actions());
        while (action != nullptr && action->isEnabled() && action->menu() != nullptr) {
            emit action->menu()->aboutToShow();
            action = anyOf(action->menu()->actions());
        }
        // The download would reach the network.
        if (action != nullptr && !action->text().contains(u"Quit") && !action->text().contains(u"CUB-200")) {
            action->trigger();
        }
    }

    void operate(const QWidget& window)
    {
        QList<QWidget*> controls = controlsIn(window);
        controls.removeIf([](const QWidget* control) {
            return control->visibleRegion().isEmpty() || !control->isEnabled();
        });
        if (controls.isEmpty()) {
            return;
        }
        QWidget* control = anyOf(controls);
        if (auto* edit = qobject_cast<QLineEdit*>(control)) {
            const QStringList words{{},     u"red"_s,  u"0.5:0.8"_s, u"-1"_s,
                                    u"3"_s, u"1e99"_s, u"<b>&%1"_s,  u"写真"_s};
            edit->setText(anyOf(below(2) == 0 ? words : m_paths));
            return;
        }
        const auto somewhere = [&] { return QPoint(below(control->width()), below(control->height())); };
        const QPoint start = somewhere();
        const QPointer<QWidget> target =
            control->childAt(start) != nullptr ? control->childAt(start) : control;
        const QPoint from = target->mapFrom(control, start);
        const QPoint to = below(3) == 0 ? target->mapFrom(control, somewhere()) : from;
        if (const int choice = below(10); choice < 3) {
            QTest::keyClick(
                control,
                anyOf(QList{Qt::Key_Up, Qt::Key_Down, Qt::Key_Left, Qt::Key_Right, Qt::Key_Home, Qt::Key_End,
                            Qt::Key_PageDown, Qt::Key_Space, Qt::Key_Return, Qt::Key_Delete}),
                anyOf(QList{Qt::NoModifier, Qt::NoModifier, Qt::ShiftModifier}));
        } else if (choice < 4) {
            QWheelEvent wheel(from, target->mapToGlobal(from), {}, {0, below(2) == 0 ? 120 : -120}, {}, {},
                              Qt::NoScrollPhase, false);
            QApplication::sendEvent(target, &wheel);
        } else {
            QTest::mousePress(target, Qt::LeftButton, {}, from);
            if (target) {
                QTest::mouseMove(target, to);
                QTest::mouseRelease(target, Qt::LeftButton, {}, to);
            }
        }
    }

    Scratch m_home;
    std::unique_ptr<WindowFixture> m_app;
    std::mt19937_64 m_random;
    QStringList m_paths;
};

double heapMegabytes()
{
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

bool runFor(std::chrono::milliseconds duration, std::uint64_t seed)
{
    constexpr std::size_t periods = 10;
    constexpr double allowedGrowth = 20; // megabytes
    RandomUser user(seed);
    QTimer closer; // a button's menu holds up its click, and a drag of selected text holds up its move
    QObject::connect(&closer, &QTimer::timeout, [] {
        QDrag::cancel();
        if (QWidget* popup = QApplication::activePopupWidget()) {
            popup->close();
        }
    });
    closer.start(50ms);

    // A period's least leaves out what an open dialog or a job holds for a while.
    std::vector<double> least(periods, INFINITY);
    std::size_t actions = 0;
    for (double& heap : least) {
        for (const QDeadlineTimer end(duration / periods); !end.hasExpired(); ++actions) {
            user.act();
            QTest::qWait(static_cast<int>(actions % 4) * 4);
            heap = std::min(heap, heapMegabytes());
        }
        std::cout << std::format("{} actions, heap at least {:.1f} MB\n", actions, heap) << std::flush;
    }
    // Caches fill during the first third.
    return std::ranges::min(std::span(least).last(3)) <=
           std::ranges::max(std::span(least).subspan(3, 2)) + allowedGrowth;
}

} // namespace

int main(int argc, char** argv)
{
    prepareProcess();
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    try {
        const bool steady = runFor(std::chrono::seconds(arguments.value(1, u"600"_s).toInt()),
                                   arguments.value(2).toULongLong());
        std::cout << (steady ? "The memory is steady.\n" : "The memory grew.\n");
        return steady ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
