#pragma once

#include <QWidget>

class QPushButton;

namespace apn {

class ElidedLabel;
struct Workspace;

/// Says what is drawn on the photograph, and offers the way back from one attribute to the top ones.
class PhotoCaption : public QWidget
{
    Q_OBJECT

public:
    explicit PhotoCaption(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh();

    Workspace* m_workspace;
    ElidedLabel* m_text;
    QPushButton* m_back;
};

} // namespace apn
