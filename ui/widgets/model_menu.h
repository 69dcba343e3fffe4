#pragma once

#include <QMenu>

namespace apn {

struct Workspace;

/// Switches between models, and leads to the ways of making and comparing them.
class ModelMenu : public QMenu
{
    Q_OBJECT

public:
    ModelMenu(Workspace& workspace, QWidget* parent);

private:
    void fill(QMenu& menu, const std::function<void(const QString&)>& onChosen, bool withCurrent);

    Workspace* m_workspace;
};

} // namespace apn
