#pragma once

#include <QWidget>

#include <cstdint>

class QToolButton;

namespace apn {

class BrowseState;
class ElidedLabel;

/// Names the filter that the images or numbers beside it are under, and clears it. It also has what limits
/// them, such as images that are left out. It shows only while there is something to say.
class FilterLabel : public QWidget
{
    Q_OBJECT

public:
    enum class Subject : std::uint8_t { Listing, Analysis };

    FilterLabel(BrowseState& browse, Subject subject, QWidget* parent = nullptr);

    QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    ElidedLabel* m_text;
    QToolButton* m_clear;
};

/// Takes every criterion off but the split, or, if that is the only one, goes back to the test images.
void clearFilter(BrowseState& browse);

} // namespace apn
