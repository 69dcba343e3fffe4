#pragma once

#include <QMenu>

namespace apn {

struct AppState;

/// The ways to open something: files, a dataset, the clipboard, recent files, the samples and CUB's download.
class OpenMenu : public QMenu
{
    Q_OBJECT

public:
    OpenMenu(AppState& state, QWidget* parent);

private:
    /// `files` is a name filter, or empty for a folder.
    void choose(const QString& title, const QString& files);
    void fillRecent(QMenu& menu);

    AppState* m_state;
};

} // namespace apn
