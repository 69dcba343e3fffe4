#pragma once

#include "tests/support/test_files.h"
#include "tests/support/toy_model.h"
#include "ui/state/wiring/app_state.h"
#include "ui/widgets/models/comparison_dialog.h"
#include "ui/widgets/window/main_window.h"

#include <QSettings>

namespace apn::test {

/// The real window, shown and active at 1366x768, on a model file and settings of its own.
struct WindowFixture
{
    enum class Start : std::uint8_t {
        ForTests,     ///< at that size, and the test opens the paths itself
        AsTheProgram, ///< at its saved size, with the paths opened before it shows
    };

    /// Two fixtures with the same `home`, one after the other, are a restart. `paths` are the program's
    /// arguments.
    explicit WindowFixture(const Model& model = toyModel(), const Scratch* home = nullptr,
                           const QStringList& paths = {}, Start start = Start::ForTests,
                           decltype(AppOptions::openClassifier) classifier = openClassifier);

    /// Waits until the model has loaded or failed to, and all background work is done.
    void settle();
    /// Writes the image into the scratch folder, opens it and settles.
    QString open(const QString& name, const RgbImage& image);

    /// Opens a path as the user would, and settles.
    void openPath(const QString& path);
    /// The names of the images that the browser lists, in order.
    QStringList listed() const;
    /// The menu entry with this text, without its mnemonic. Throws if there is none.
    QAction* action(const QString& text) const;

    /// Throws if there is no such widget.
    template <typename Widget>
    Widget* find(const char* objectName = nullptr) const
    {
        auto* widget = window.findChild<Widget*>(QString::fromUtf8(objectName));
        if (widget == nullptr) {
            throw std::logic_error("the window has no such widget");
        }
        return widget;
    }
    /// Shows the comparison with that model.
    ComparisonDialog* compareWith(const QString& model);
    void toggleTag(const QString& tag);
    /// Of the label with this object name.
    QString text(const char* objectName) const;
    /// Sends a key to whatever has the focus, as the keyboard would.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    /// Types a path into the open file dialog, and presses Enter.
    void chooseInDialog(const QString& path);

    Scratch scratch;
    QSettings settings;
    AppState state;
    MainWindow window;
};

/// 512x256, so that the crop is x 144 to 368 and y 16 to 240 at full size. The colour fills most of the cell
/// at row 2, column 5, whose centre is (320, 96).
RgbImage plantedImage(QRgb colour);

} // namespace apn::test
